#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/estimates/estimate.hpp"
#include "results/render/plot.hpp"
#include "results/report/sections.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/walks/metrics.hpp"

namespace saunter {
namespace {

// Numbers of rounds, evenly spread, that end with the whole walk.
std::vector<std::size_t> rounds_to_plot(std::size_t rounds) {
  const std::size_t points = std::min<std::size_t>(rounds, 100);
  std::vector<std::size_t> marks;
  for (std::size_t i = 1; i <= points; ++i) marks.push_back(rounds * i / points);
  return marks;
}

std::vector<double> steps_at(const std::vector<std::size_t>& rounds) {
  std::vector<double> steps(rounds.size());
  std::ranges::transform(rounds, steps.begin(), [](std::size_t count) { return static_cast<double>(count - 1); });
  return steps;
}

// The first steps swing so widely that they would flatten the rest.
std::optional<double> ceiling_for_walkers(const std::vector<Series>& all) {
  std::vector<double> late;
  for (const Series& series : all) {
    std::copy_if(series.y.begin() + std::ssize(series.y) / 5, series.y.end(), std::back_inserter(late),
                 [](double value) { return std::isfinite(value); });
  }
  if (late.empty()) return std::nullopt;
  return 1.15 * std::ranges::max(late);
}

Figure running_figure(const ReportSource& source) {
  constexpr std::size_t most_walkers = 64;
  const std::vector<std::uint32_t> followers = read_follower_counts(source.crawl.db);
  const auto rounds = rounds_to_plot(source.trace.rounds());
  auto means = running_means(
      source.plan(), source.trace, *source.graph, [&](AccountKey account) { return followers[index_of(account)]; },
      rounds);
  means.resize(std::min(means.size(), most_walkers));

  Plot plot{.x = {.label = "Steps of each walker"}, .y = {.label = "Mean followers", .min = 0}};
  for (std::vector<double>& walker : means) {
    plot.series.push_back({.name = plot.series.empty() ? "Each walker alone" : "",
                           .x = steps_at(rounds),
                           .y = std::move(walker),
                           .shape = Series::Shape::faint});
  }
  if (const auto all = source.estimate("mean_followers")) {
    Series final{.name = "Final estimate",
                 .x = {0, static_cast<double>(rounds.back() - 1)},
                 .y = {all->value, all->value},
                 .colour = 0};
    if (all->low) final.low.assign(2, *all->low);
    if (all->high) final.high.assign(2, *all->high);
    plot.series.push_back(std::move(final));
  }
  plot.y.max = ceiling_for_walkers(plot.series);
  return {plot_svg(plot),
          "Running estimates. Walkers that settle at different levels are in different parts of the network."};
}

Figure discovery_figure(const std::vector<std::size_t>& rounds, const std::vector<WalkMetrics>& history) {
  Series visits{.name = "Visits", .x = steps_at(rounds), .shape = Series::Shape::reference};
  Series accounts{.name = "Distinct accounts", .x = visits.x, .colour = 0};
  Series stays{.name = "Stays", .x = visits.x, .colour = 1};
  for (const WalkMetrics& metrics : history) {
    visits.y.push_back(static_cast<double>(metrics.visits));
    accounts.y.push_back(static_cast<double>(metrics.accounts));
    stays.y.push_back(static_cast<double>(metrics.stays));
  }
  return {plot_svg({.x = {.label = "Steps of each walker"},
                    .y = {.label = "So far", .min = 0},
                    .series = {visits, accounts, stays}}),
          "How the walk spread. A stay, or a return to an account, finds nothing new."};
}

Figure degree_figure(const std::vector<std::size_t>& rounds, const std::vector<WalkMetrics>& history) {
  Series of_visits{.name = "Over visits, Eᵣ(k)", .x = steps_at(rounds)};
  Series of_accounts{.name = "Over accounts, Eᵤ(k)", .x = of_visits.x};
  for (const WalkMetrics& metrics : history) {
    of_visits.y.push_back(metrics.mean_degree_of_visits);
    of_accounts.y.push_back(metrics.mean_degree_of_accounts);
  }
  return {plot_svg({.x = {.label = "Steps of each walker"},
                    .y = {.label = "Mean degree", .min = 0},
                    .series = {of_visits, of_accounts}}),
          "Followers plus following of the visited accounts, without weights. These describe the walk, not the "
          "population."};
}

Table walk_table(const ReportSource& source, const WalkMetrics& metrics) {
  Table table{
      .rows = {
          {"Method", std::string{name_of(source.plan().method)}},
          {"Walkers", count_text(source.plan().walkers)},
          {"Steps of each walker", count_text(metrics.steps / source.plan().walkers)},
          {"Stays", fmt::format("{} ({})", count_text(metrics.stays), percent_text(metrics.stay_share()))},
          {"Distinct accounts visited", count_text(metrics.accounts)},
          {"Visits per account", fmt::format("{:.2f}", metrics.visits_per_account())},
          {"Mean degree over visits, E_r(k)", fmt::format("{:.1f}", metrics.mean_degree_of_visits)},
          {"Mean degree over distinct accounts, E_u(k)", fmt::format("{:.1f}", metrics.mean_degree_of_accounts)},
      }};
  if (descriptor_of(source.plan().method).has_dummy_edges)
    table.rows.push_back({"Moves along dummy edges", count_text(metrics.dummy_moves)});
  if (metrics.components)
    table.rows.push_back({"Connected components of the subgraph", count_text(*metrics.components)});
  return table;
}

Table survey_table(const Trace& trace) {
  const auto blocks = trace.survey.blocks_within(trace.visits.size());
  return {.rows = {{"Blocks drawn", count_text(std::ssize(blocks))},
                   {"Share of the register", percent_text(share_of_register(blocks))},
                   {"Accounts drawn", count_text(std::ssize(trace.visits))},
                   {"Drawn accounts whose lists were read",
                    count_text(std::ssize(trace.survey.accounts) - trace.survey.count_found())},
                   {"Accounts found in those lists", count_text(trace.survey.count_found())}}};
}

}  // namespace

void add_walk(const ReportSource& source, Blocks& blocks) {
  const Trace& trace = source.trace;
  if (trace.rounds() == 0) return;
  if (is_survey(source.plan().method)) {
    blocks.emplace_back(Heading{"The survey"});
    blocks.emplace_back(survey_table(trace));
    return;
  }
  const auto rounds = rounds_to_plot(trace.rounds());
  WalkMeter meter{*source.graph};
  std::vector<WalkMetrics> history;
  std::size_t measured = 0;
  for (const std::size_t count : rounds) {
    meter.add(std::span{trace.visits}.subspan(measured, count * trace.walkers - measured));
    measured = count * trace.walkers;
    history.push_back(meter.metrics());
  }
  blocks.emplace_back(Heading{"The walk"});
  if (source.with_figures && rounds.size() > 2) {
    blocks.emplace_back(running_figure(source));
    blocks.emplace_back(discovery_figure(rounds, history));
    blocks.emplace_back(degree_figure(rounds, history));
  }
  blocks.emplace_back(walk_table(source, history.back()));
}

}  // namespace saunter
