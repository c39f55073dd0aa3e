#include "daemon/crawl/pilot.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "daemon/crawl/seeding.hpp"
#include "daemon/crawl/walk_driver.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/weigh.hpp"
#include "sampling/weights/estimators.hpp"

namespace saunter {
namespace {

Budget pilot_budget(Budget budget, const Spending& spent, std::int64_t requests) {
  budget.requests = std::min(budget.requests.value_or(INT64_MAX), spent.requests + requests);
  if (budget.records) budget.records = std::min(*budget.records, spent.records + *budget.records / 10);
  if (budget.money) budget.money = std::min(*budget.money, spent.money + Money{budget.money->micros / 10});
  return budget;
}

void price_draws(Fetcher& fetcher, FetchLoop& loop, std::int64_t requests, PilotResult& result) {
  AskingGraph graph(fetcher, loop);
  const auto cached_draws = [&] {
    std::uint64_t count = 0;
    while (graph.draw(count)) ++count;
    return count;
  };
  // The first also pays for finding the top of the id space.
  graph.insist([&] { return graph.draw(0); });
  const std::uint64_t first = cached_draws();
  const Spending before = fetcher.spent();
  graph.insist([&] { return graph.draw(first + std::clamp<std::uint64_t>(requests / 20, 1, 20)); });
  result.draws = static_cast<std::int64_t>(cached_draws() - first);
  const Spending& after = fetcher.spent();
  result.spent_on_draws = {.queries = after.queries - before.queries,
                           .requests = after.requests - before.requests,
                           .records = after.records - before.records,
                           .money = after.money - before.money};
}

std::optional<Estimate> mean_followers_of(const Plan& plan, const Trace& trace, Fetcher& fetcher) {
  const Sample sample = weigh(plan, trace, fetcher.graph(), Wanted::weights);
  const WeightedRows& rows = sample.rows;
  if (rows.size() == 0) return std::nullopt;
  MeanEstimator mean(rows.replicates);
  for (std::size_t row = 0; row < rows.size(); ++row)
    mean.add(fetcher.account(rows.accounts[row]).counts.followers, rows[row]);
  return mean.result(sample.diagnosis.verdict);
}

}  // namespace

PilotResult run_pilot(Fetcher& fetcher, FetchLoop& loop, const Plan& plan, std::span<const Seed> seeds,
                      std::int64_t requests) {
  fetcher.set_budget(pilot_budget(fetcher.budget(), fetcher.spent(), requests));
  fetcher.set_phase("pilot");
  PilotResult result;
  WalkDriver driver(fetcher, loop, plan, nullptr, "pilot");
  try {
    try {
      const bool can_draw = fetcher.traits().draws == Draws::by_default;
      if (can_draw && descriptor_of(plan.method).follows_ties) price_draws(fetcher, loop, requests, result);
    } catch (const UsageError&) {
      // Ids drawn at random find nobody, which matters only if the starts have to be drawn.
      if (seeds.empty()) throw;
    }
    driver.start(Seeder(fetcher, loop).find_starts(plan, seeds));
    while (true) {
      driver.take_round();
      if (driver.rounds() % 1024 == 0) loop.attend();
      loop.settle();
    }
  } catch (const Halt& halt) {
    if (halt.state != CrawlStatus::State::finished) throw;
  }
  result.spent = fetcher.spent();
  result.rounds = driver.rounds();
  result.exhausted = driver.exhausted();
  result.mean_followers = mean_followers_of(plan, driver.trace(), fetcher);
  return result;
}

}  // namespace saunter
