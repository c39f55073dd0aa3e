#include "daemon/crawl/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sampling/diagnostics/precision.hpp"

namespace saunter {
namespace {

// Weights and the index of ids are added at the end.
constexpr double finished_size_over_cache = 1.7;
constexpr std::int64_t rounds_for_a_fair_forecast = 20;

double seconds_for_a_request(const ForecastBasis& basis) {
  const double by_quota = basis.costs.requests_per_second > 0 ? 1 / basis.costs.requests_per_second : 0;
  return std::max(by_quota, std::chrono::duration<double>(basis.time_for_a_request).count());
}

// How many times this spending the budget allows; infinite if no limit bears on it.
double times_affordable(const Spending& spent, const ForecastBasis& basis) {
  double times = HUGE_VAL;
  const auto limit = [&](std::optional<std::int64_t> most, std::int64_t used) {
    if (most && used > 0) times = std::min(times, static_cast<double>(*most) / static_cast<double>(used));
  };
  const Budget& budget = basis.budget;
  limit(budget.requests, spent.requests);
  limit(budget.queries, spent.queries);
  limit(budget.records, spent.records);
  if (budget.money) limit(budget.money->micros, spent.money.micros);
  if (budget.until) {
    limit((*budget.until - basis.now).count(),
          std::llround(1000 * seconds_for_a_request(basis) * static_cast<double>(spent.requests)));
  }
  return times;
}

double growth_of(const PilotResult& pilot, const ForecastBasis& basis) {
  double growth = times_affordable(pilot.spent, basis);
  if (basis.budget.steps) {
    growth = std::min(growth, static_cast<double>(*basis.budget.steps + 1) / static_cast<double>(pilot.steps + 1));
  }
  const auto precision = precision_of(*pilot.mean_followers);
  if (basis.budget.precision && precision) growth = std::min(growth, std::pow(*precision / *basis.budget.precision, 2));
  if (pilot.share_of_register) growth = std::min(growth, 1 / *pilot.share_of_register);
  return std::max(growth, 1.0);
}

std::int64_t scaled(std::int64_t value, double factor) { return std::llround(static_cast<double>(value) * factor); }

std::string megabytes_text(std::int64_t bytes) { return count_text(bytes / 1'000'000 + 1) + " MB"; }

}  // namespace

std::vector<Block> forecast_blocks(const PilotResult& pilot, const ForecastBasis& basis) {
  if (pilot.exhausted)
    return {Paragraph{"The pilot has fetched all that is reachable, so the crawl will cost nothing more."}};
  const double growth = pilot.mean_followers && pilot.rounds > 1 ? growth_of(pilot, basis) : HUGE_VAL;
  if (std::isinf(growth)) {
    return {
        Paragraph{"The pilot got too few steps for a forecast. Raise --pilot; if a tenth of the budget of records or "
                  "money is what ended it, that budget is too small for a verdict."}};
  }
  const double drawn = pilot.share_of_register.value_or(0);
  const Forecast forecast =
      forecast_precision(*pilot.mean_followers, static_cast<std::size_t>(pilot.rounds), growth, drawn);
  const std::int64_t requests = scaled(pilot.spent.requests, growth);
  const std::int64_t bytes = scaled(basis.database_bytes, growth * finished_size_over_cache);
  const auto percent = [](std::optional<double> share) {
    return share ? fmt::format("±{:.1f}%", 100 * *share) : "unknown";
  };
  std::vector<Block> blocks{Table{
      .head = {"", "So far", "Whole budget"},
      .rows = {
          {pilot.share_of_register ? "Accounts drawn" : "Steps a walker", count_text(pilot.rounds - 1),
           count_text(scaled(pilot.rounds, growth) - 1)},
          {"Requests", count_text(pilot.spent.requests), count_text(requests)},
          {"Records", count_text(pilot.spent.records), count_text(scaled(pilot.spent.records, growth))},
          {"Money", money_text(pilot.spent.money),
           money_text({scaled(pilot.spent.money.micros / 10'000, growth) * 10'000})},
          {"Time", "", duration_text(Duration{scaled(requests, 1000 * seconds_for_a_request(basis))})},
          {"Disk", megabytes_text(basis.database_bytes), megabytes_text(bytes)},
          {"Precision of mean followers", percent(precision_of(*pilot.mean_followers)), percent(forecast.precision)}}}};
  if (drawn * growth > 1 - 1e-9) {
    blocks.emplace_back(Paragraph{"The budget is enough to read the whole register, and the survey will end there."});
  } else if (drawn > 0) {
    blocks.emplace_back(
        Paragraph{fmt::format("That is {:.2g}% of the register. The precision will probably be better, since a larger "
                              "survey also finds more of the large accounts.",
                              100 * drawn * growth)});
  }
  if (pilot.rounds < rounds_for_a_fair_forecast) {
    blocks.emplace_back(
        Paragraph{"This rests on so few steps that it can be off severalfold. A larger --pilot costs nothing extra, "
                  "since the crawl uses its replies."});
  }
  if (forecast.too_small_for_verdict) {
    blocks.emplace_back(
        Paragraph{"This budget is too small for a verdict of converged. Raise it, or expect rough figures."});
  }
  if (bytes > basis.free_bytes) {
    blocks.emplace_back(Paragraph{
        fmt::format("The disk has only {} free; make room, or move `database`.", megabytes_text(basis.free_bytes))});
  }
  if (basis.costs.register_costs.exists() && !pilot.share_of_register) {
    blocks.emplace_back(Paragraph{
        "This network has a register, and where that can be read, walk.method = \"survey\" describes every account "
        "with far less error. Keep this method if you need the follows among the accounts."});
  }
  return blocks;
}

}  // namespace saunter
