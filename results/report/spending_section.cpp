#include <fmt/core.h>

#include "results/estimates/estimate.hpp"
#include "results/report/sections.hpp"
#include "sampling/walks/metrics.hpp"

namespace saunter {
namespace {

Table spending_table(const ReportSource& source) {
  const bool is_billed = source.spent().money.micros > 0;
  Table table{.head = {"Phase", "Endpoint", "Queries", "Cache hits", "Requests", "Records"}, .align = "ll"};
  if (is_billed) table.head.emplace_back("Money");
  const auto add_row = [&](std::string_view phase, std::string_view endpoint, const Spending& spent) {
    table.rows.push_back({std::string{phase}, std::string{endpoint}, count_text(spent.queries),
                          count_text(spent.cache_hits), count_text(spent.requests), count_text(spent.records)});
    if (is_billed) table.rows.back().push_back(money_text(spent.money));
  };
  for (const auto& [phase, endpoint, spent] : source.spending) add_row(phase, endpoint, spent);
  add_row("Total", "", source.spent());
  return table;
}

std::string cost_reduction_sentence(const ReportSource& source, std::int64_t exact) {
  const std::int64_t used = source.spent().queries - source.spent("check").queries;
  const std::int64_t first_phase = source.spent("mhrw").queries;
  if (source.plan().lists_carry_counts) {
    return "Cost reduction saved no queries: this API's lists state every neighbour's degree anyway.";
  }
  const std::string saving = exact > used ? fmt::format("saved at least {} queries", count_text(exact - used))
                                          : std::string{"has saved no queries that can be shown"};
  return fmt::format(
      "Cost reduction {}. With every neighbour's degree looked up, these visits would have taken at least {}; "
      "they took {}, of which {} went to the first phase of plain MHRW.",
      saving, count_text(exact), count_text(used), count_text(first_phase));
}

}  // namespace

void add_spending(const ReportSource& source, Blocks& blocks) {
  blocks.emplace_back(Heading{"Spending"});
  blocks.emplace_back(spending_table(source));
  const Spending spent = source.spent();
  const std::int64_t look_ups = spent.cache_hits + spent.queries;
  if (spent.cache_hits > 0) {
    blocks.emplace_back(
        Paragraph{fmt::format("The cache answered {} of {} look-ups ({}), each of which would have been another query.",
                              count_text(spent.cache_hits), count_text(look_ups),
                              percent_text(static_cast<double>(spent.cache_hits) / static_cast<double>(look_ups)))});
  }
  if (const auto exact = least_queries_without_cost_reduction(source.plan(), source.trace, *source.graph)) {
    blocks.emplace_back(Paragraph{cost_reduction_sentence(source, *exact)});
  }
  blocks.emplace_back(
      Paragraph{"A query is one profile or list that the walk needed; a request is one HTTP call, retries "
                "included; a record is one account in a reply.",
                Paragraph::Style::note});
}

}  // namespace saunter
