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

Budget with_a_tenth_to_spend(Budget budget, const Spending& spent) {
  if (budget.records) budget.records = std::min(*budget.records, spent.records + *budget.records / 10);
  if (budget.money) budget.money = std::min(*budget.money, spent.money + Money{budget.money->micros / 10});
  return budget;
}

PilotResult run_pilot(Fetcher& fetcher, FetchLoop& loop, const Plan& plan, std::span<const Seed> seeds,
                      std::int64_t requests) {
  Budget budget = with_a_tenth_to_spend(fetcher.budget(), fetcher.spent());
  budget.requests = std::min(budget.requests.value_or(INT64_MAX), fetcher.spent().requests + requests);
  fetcher.set_budget(budget);
  fetcher.set_phase("pilot");
  PilotResult result;
  WalkDriver driver(fetcher, loop, plan, nullptr, "pilot");
  try {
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
  result.steps = driver.steps();
  result.exhausted = driver.exhausted();
  if (is_survey(plan.method)) result.share_of_register = share_of_register(driver.trace().survey.blocks);
  result.mean_followers = mean_followers_of(plan, driver.trace(), fetcher);
  return result;
}

}  // namespace saunter
