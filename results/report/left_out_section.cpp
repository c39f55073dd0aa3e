#include <fmt/core.h>

#include <array>

#include "results/estimates/estimate.hpp"
#include "results/report/sections.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

std::string reason_not_visited(AccountState state, const Plan& plan) {
  static constexpr std::array<std::string_view, account_state_names.size()> reasons{
      "",
      "Private: their lists are hidden",
      "Suspended",
      "Deactivated",
      "Deleted, or never existed",
      "Over {} followers and following (walk.max_degree)",
      "The server cut a list short",
      "Paging through a list broke down",
      "Kept failing while other accounts answered",
      "Not of the population, such as organisations",
      "Opted out; only a hash is stored",
      "Excluded by the config; only a hash is stored",
      "Erased on request; only a hash is stored",
  };
  return fmt::format(fmt::runtime(reasons[static_cast<std::size_t>(state)]), count_text(plan.max_degree));
}

}  // namespace

void add_left_out(const ReportSource& source, Blocks& blocks) {
  const bool surveys = is_survey(source.plan().method);
  Table table{.head = {surveys ? "Why they have no profile or no lists" : "Why they could not be visited", "Accounts",
                       "In the estimates"}};
  std::int64_t unvisited = 0;
  for (const auto& [state, count, weight] : read_closed_accounts(source.crawl)) {
    unvisited += count;
    table.rows.push_back({reason_not_visited(state, source.plan()), count_text(count),
                          weight > 0 ? percent_text(weight) + " of the weight" : "no"});
  }
  const auto seen = static_cast<std::int64_t>(count_accounts(source.crawl.db));
  if (seen == 0) return;
  blocks.emplace_back(Heading{"Who was left out"});
  blocks.emplace_back(Paragraph{
      fmt::format("Of the {} accounts that the crawl knows of, {} found to be closed to the {}.", count_text(seen),
                  unvisited == 0 ? "none was" : count_text(unvisited) + (unvisited == 1 ? " was" : " were"),
                  surveys ? "survey" : "walk")});
  if (!table.rows.empty()) blocks.emplace_back(std::move(table));
  if (surveys)
    blocks.emplace_back(
        Paragraph{"Those with weight count in every estimate of accounts. Only their lists are unread."});
  if (!descriptor_of(source.plan().method).follows_ties) return;
  if (source.estimate("share_not_visitable").value_or(Estimate{}).value > 0) {
    blocks.emplace_back(
        Paragraph{"Those with weight are counted from their neighbours' lists and marked visitable = 0. That part "
                  "of the estimates is approximate, since their ties to each other are unseen."});
  }

  std::string unconnected = "A walk cannot reach accounts that no chain of follows connects to its starts.";
  if (const auto [drawn, lone] = count_probed_accounts(source.crawl.db); lone > 0) {
    unconnected += fmt::format(" Of the {} accounts drawn at random to find starts, {} had no follow at all.",
                               count_text(drawn), count_text(lone));
  }
  blocks.emplace_back(Paragraph{unconnected});
}

}  // namespace saunter
