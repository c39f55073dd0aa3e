#include "lab/compare/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "results/render/budget_text.hpp"
#include "results/render/csv.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter::comparison {
namespace {

struct Column {
  std::string head;
  std::function<double(const Standing&)> value;
  std::string (*show)(double);
};

std::string as_count(double value) { return count_text(std::llround(value)); }
std::string as_error(double value) { return fmt::format("{:.4f}", value); }
std::string as_ratio(double value) { return fmt::format("{:.2f}", value); }
std::string as_distance(double value) { return fmt::format("{:.3f}", value); }
std::string as_percent(double value) { return fmt::format("{:.0f}%", 100 * value); }
std::string as_bias(double value) { return fmt::format("{:+.1f}%", 100 * value); }
std::string as_tiny(double value) { return fmt::format("{:.2g}", value); }
std::string as_money(double value) { return money_text(Money::from_dollars(std::round(100 * value) / 100)); }

Column mean_of(std::string head, Metric metric, std::string (*show)(double), std::uint16_t attribute = 0) {
  return {std::move(head), [=](const Standing& standing) { return standing.at_end(metric, attribute).mean; }, show};
}

Column rms_of(std::string head, Metric metric) {
  return {std::move(head), [=](const Standing& standing) { return standing.at_end(metric).rms; }, as_error};
}

// A column without any value is left out.
Table table_of(const Outcome& outcome, const std::vector<Column>& columns) {
  Table table{.head = {"method"}};
  for (const Standing& standing : outcome.standings) {
    const std::string& name = standing.contender.name;
    table.rows.push_back(
        {standing.plan.automatic ? fmt::format("{} ({})", name, name_of(standing.plan.method)) : name});
  }
  for (const Column& column : columns) {
    if (std::ranges::none_of(outcome.standings, [](double value) { return std::isfinite(value); }, column.value))
      continue;
    table.head.push_back(column.head);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const double value = column.value(outcome.standings[row]);
      table.rows[row].push_back(std::isfinite(value) ? column.show(value) : "-");
    }
  }
  return table;
}

void add_cautions(const Outcome& outcome, std::vector<Block>& blocks) {
  for (const Standing& standing : outcome.standings) {
    const std::size_t idle = outcome.study.runs - standing.at_end(Metric::steps).runs;
    if (idle == 0) continue;
    blocks.emplace_back(
        Paragraph{fmt::format("{}: in {} of {} runs the budget did not even buy the starts. Those runs "
                              "are left out; raise the budget or use fewer walkers.",
                              standing.contender.name, idle, outcome.study.runs)});
  }
}

Cell finite_cell(double value) { return std::isfinite(value) ? Cell{value} : Cell{}; }

Table error_table(const Outcome& outcome) {
  const auto width = [](const Standing& standing) {
    return standing.at_end(Metric::interval_width).mean / (2 * 1.96 * standing.at_end(Metric::followers_error).rms);
  };
  return table_of(outcome, {rms_of("mean followers", Metric::followers_error),
                            rms_of("label share", Metric::label_error),
                            rms_of("follower CDF", Metric::cdf_error),
                            mean_of("bias", Metric::followers_error, as_bias),
                            mean_of("coverage", Metric::covered, as_percent),
                            {"width", width, as_ratio},
                            mean_of("converged", Metric::converged, as_percent),
                            mean_of("coverage then", Metric::covered_if_converged, as_percent)});
}

Table spending_table(const Outcome& outcome) {
  const auto limit = [](const Standing& standing) {
    return standing.plan.max_degree == no_degree_limit ? NAN : static_cast<double>(standing.plan.max_degree);
  };
  return table_of(outcome, {{"walkers", [](const Standing& standing) { return standing.plan.walkers; }, as_count},
                            {"max degree", limit, as_count},
                            mean_of("steps", Metric::steps, as_count),
                            mean_of("queries", Metric::queries, as_count),
                            mean_of("requests", Metric::requests, as_count),
                            mean_of("records", Metric::records, as_count),
                            mean_of("money", Metric::money, as_money)});
}

Table visits_table(const Outcome& outcome, std::vector<Column> columns = {}) {
  columns.insert(
      columns.end(),
      {mean_of("stays", Metric::stay_share, as_percent), mean_of("accounts", Metric::unique_accounts, as_count),
       mean_of("visits each", Metric::visits_per_account, as_ratio), mean_of("L1", Metric::l1_distance, as_distance),
       mean_of("E_r", Metric::degree_of_visits, as_ratio), mean_of("E_u", Metric::degree_of_accounts, as_ratio)});
  return table_of(outcome, columns);
}

Table subgraph_table(const Outcome& outcome) {
  std::vector<Column> columns{mean_of("components", Metric::components, as_count),
                              mean_of("assortativity gap", Metric::assortativity_gap, as_ratio),
                              mean_of("conductance", Metric::conductance, as_tiny)};
  for (std::uint16_t attribute = 0; std::cmp_less(attribute, outcome.attributes.size()); ++attribute) {
    columns.push_back(mean_of(outcome.attributes[attribute] + " values", Metric::categories, as_count, attribute));
  }
  return table_of(outcome, columns);
}

std::string describe(const Outcome& outcome) {
  const Study& study = outcome.study;
  return fmt::format(
      "{}: {} accounts, with {:.2f} followers on average. {} runs of {} at the prices of the {} API, from "
      "{} seeds.",
      study.graph, as_count(outcome.population), outcome.mean_followers,
      count_text(static_cast<std::int64_t>(study.runs)), budget_text(study.budget, " or "), study.api,
      seeds_names[static_cast<std::size_t>(study.seeds)]);
}

}  // namespace

std::vector<Block> paper_blocks(const Outcome& outcome) {
  std::vector<Block> blocks{Paragraph{describe(outcome)},
                            visits_table(outcome, {mean_of("steps", Metric::steps, as_count),
                                                   mean_of("queries", Metric::queries, as_count)})};
  // That of a single walker is one component, and says nothing.
  if (outcome.standings.front().plan.walkers > 1) blocks.emplace_back(subgraph_table(outcome));
  return blocks;
}

std::vector<Block> summary_blocks(const Outcome& outcome) {
  std::vector<Block> blocks{Paragraph{describe(outcome)}};
  add_cautions(outcome, blocks);
  if (outcome.study.estimates) {
    blocks.insert(blocks.end(),
                  {Heading{"Error"}, error_table(outcome),
                   Paragraph{"Errors are root mean squares, and that of mean followers is relative. Its 95% intervals "
                             "held the truth in \"coverage\" of all runs and \"coverage then\" of the converged ones, "
                             "at \"width\" times the width that the error needs.",
                             Paragraph::Style::note}});
  }
  blocks.insert(blocks.end(),
                {Heading{"Spending"}, spending_table(outcome), Heading{"Visits"}, visits_table(outcome),
                 Paragraph{"Means over the runs, without weights. L1 is the distance from uniform. E_r and E_u are the "
                           "mean degree of the visits and of the distinct accounts, divided by the true mean.",
                           Paragraph::Style::note},
                 Heading{"The subgraph of visited accounts"}, subgraph_table(outcome)});
  return blocks;
}

std::string outcomes_csv(std::span<const Outcome> outcomes) {
  std::string csv;
  CsvWriter writer{csv, false};
  writer.write_headings(std::to_array<std::string>(
      {"graph", "api", "budget", "method", "metric", "along", "at", "runs", "mean", "rms", "sd", "p05", "p95"}));
  for (const Outcome& outcome : outcomes) {
    const Study& study = outcome.study;
    std::string budget = budget_text(study.budget, " or ");
    std::erase(budget, ',');
    const auto add = [&](const std::string& method, const Point& point, const Spread& spread) {
      const std::string metric = outcome.name_of(point);
      writer.write_row(std::to_array<Cell>({study.graph, study.api, budget, method, metric, info_of(point.along).name,
                                            finite_cell(point.along == Along::end ? NAN : point.at),
                                            static_cast<std::int64_t>(spread.runs), finite_cell(spread.mean),
                                            finite_cell(spread.rms), finite_cell(spread.deviation),
                                            finite_cell(spread.low), finite_cell(spread.high)}));
    };
    for (const Standing& standing : outcome.standings) {
      for (const auto& [point, spread] : standing.spreads) add(standing.contender.name, point, spread);
    }
    for (const Measurement& truth : outcome.truths) add("truth", truth.point, {.mean = truth.value});
  }
  return csv;
}

}  // namespace saunter::comparison
