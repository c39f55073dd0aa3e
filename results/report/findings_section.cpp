#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "results/estimates/estimate.hpp"
#include "results/render/plot.hpp"
#include "results/report/sections.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

constexpr std::string_view at_least = "_at_least_";

Callout verdict_callout(const ReportSource& source) {
  const Diagnosis& diagnosis = source.weighing.diagnosis;
  Callout callout{Callout::Tone::bad, "Not converged: do not publish these figures yet."};
  if (source.weighing.accounts == 0) {
    const bool is_stale = std::ssize(source.trace.visits) > source.weighing.visits;
    return {
        Callout::Tone::bad,
        "Not converged: there are no estimates yet.",
        {is_stale ? "The walk has not been weighed; `saunter refresh` does that, also while the crawl runs."
                  : "The crawl has hardly begun. Let it run or, if it has ended, raise its budget and run it again."}};
  }
  if (diagnosis.verdict == Verdict::converged && is_survey(source.plan().method)) {
    callout = {Callout::Tone::good, "Converged: the sample is large enough, and the intervals can be relied on."};
  } else if (diagnosis.verdict == Verdict::converged) {
    callout = {
        Callout::Tone::good,
        "Converged: the intervals can be relied on, except where a figure is marked.",
        {"No check can see a part of the network that no walker has entered, so the seeds should be spread out."}};
  } else if (diagnosis.verdict == Verdict::approximate) {
    callout = {Callout::Tone::caution, "Approximate: these figures have a bias that the intervals do not include."};
  }
  callout.lines.insert(callout.lines.begin(), diagnosis.advice.begin(), diagnosis.advice.end());
  return callout;
}

// "share_lang=en" reads "Share with lang en".
std::string statistic_title(std::string name) {
  const std::size_t equals = name.find('=');
  if (equals != std::string::npos)
    return fmt::format("Share with {} \"{}\"", name.substr(6, equals - 6), name.substr(equals + 1));
  if (name == "reciprocity") return "Follows that are returned";
  if (name == "top_1_percent_follower_share") return "The top 1%'s share of followers";
  if (name == "share_out_of_reach") return "Share of the network out of reach, at least";
  if (name == "gini_followers") return "Gini coefficient of followers";
  if (const std::size_t middle = name.find(at_least); middle != std::string::npos) {
    const auto least = static_cast<std::int64_t>(parse_whole(name.substr(middle + at_least.size())).value_or(0));
    const std::string count = name.substr(6, middle - 6);
    return fmt::format("Share with {} or more {}", count_text(least), count == "following" ? "followees" : count);
  }
  std::ranges::replace(name, '_', ' ');
  name.front() = static_cast<char>(std::toupper(name.front()));
  return name;
}

enum class Topic : std::uint8_t { headline, followers, other_counts, attributes };

Topic topic_of(std::string_view statistic) {
  if (statistic.starts_with("share_followers_at_least_")) return Topic::followers;
  const bool is_attribute = statistic.starts_with("share_created_in_") || statistic.find('=') != std::string::npos;
  if (is_attribute) return Topic::attributes;
  return statistic.find(at_least) == std::string::npos ? Topic::headline : Topic::other_counts;
}

Table estimates_table(const ReportSource& source, Topic topic) {
  Table table{.head = {"", "Estimate", "95% interval", "ESS", "Verdict"}, .align = "lrrrl"};
  for (const auto& [statistic, estimate] : source.estimates) {
    if (topic_of(statistic) != topic) continue;
    auto& cells = table.rows.emplace_back(
        estimate_cells(estimate, statistic.find("share") != std::string::npos || statistic == "reciprocity"));
    cells.insert(cells.begin(), statistic_title(statistic));
  }
  return table;
}

Figure ccdf_figure(const std::vector<CcdfPoint>& points) {
  Series series;
  for (const auto& [followers, share] : points) {
    series.x.push_back(static_cast<double>(followers));
    series.y.push_back(share.value);
    series.low.push_back(share.low.value_or(share.value));
    series.high.push_back(std::min(1.0, share.high.value_or(share.value)));
  }
  return {plot_svg({.x = {.label = "Followers", .log = true},
                    .y = {.label = "Share with at least as many", .log = true, .percent = true, .max = 1},
                    .series = {series}}),
          "The population's follower distribution (CCDF), with a 95% interval at each point."};
}

}  // namespace

void add_findings(const ReportSource& source, Blocks& blocks) {
  blocks.emplace_back(verdict_callout(source));
  if (source.weighing.accounts == 0) return;
  blocks.emplace_back(estimates_table(source, Topic::headline));
  blocks.emplace_back(Paragraph{
      fmt::format("From {} weighted accounts. ESS, the effective sample size, is how many independent uniform draws "
                  "would be as precise. {}",
                  count_text(source.weighing.accounts), age_of_weights(source.crawl.db, source.weighing)),
      Paragraph::Style::note});

  if (Table table = estimates_table(source, Topic::followers); !table.rows.empty()) {
    blocks.emplace_back(Heading{"Followers"});
    if (source.with_figures) blocks.emplace_back(ccdf_figure(read_follower_ccdf(source.crawl.db)));
    blocks.emplace_back(std::move(table));
  }
  if (Table table = estimates_table(source, Topic::other_counts); !table.rows.empty()) {
    blocks.emplace_back(Heading{"Following and posts"});
    blocks.emplace_back(std::move(table));
  }
}

void add_attributes(const ReportSource& source, Blocks& blocks) {
  Table table = estimates_table(source, Topic::attributes);
  if (table.rows.empty()) return;
  blocks.emplace_back(Heading{"Attributes"});
  blocks.emplace_back(std::move(table));
  blocks.emplace_back(Paragraph{"Each share is among the accounts that state the attribute.", Paragraph::Style::note});
}

}  // namespace saunter
