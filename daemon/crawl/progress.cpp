#include "daemon/crawl/progress.hpp"

#include <algorithm>

namespace saunter {

ProgressGauge::ProgressGauge(const CrawlStatus& at_start, Now started, WallTime crawl_created)
    : at_start_(at_start), started_(started), crawl_created_(crawl_created) {}

void ProgressGauge::update(CrawlStatus& status, const Budget& budget, Now now) const {
  // A wait for quota is the price of what has been fetched, so it counts in full from its start.
  const Duration wait = status.until ? std::max(*status.until - now.wall, Duration{0}) : Duration{0};
  const Duration taken = now.steady - started_.steady + wait;
  status.share_done = 0;
  status.time_left.reset();
  const auto consider = [&](std::optional<std::int64_t> limit, std::int64_t before, std::int64_t used, Duration span) {
    if (!limit || *limit <= 0) return;
    status.share_done = std::clamp(static_cast<double>(used) / static_cast<double>(*limit), status.share_done, 1.0);
    if (used <= before) return;
    const double to_go =
        static_cast<double>(std::max<std::int64_t>(*limit - used, 0)) / static_cast<double>(used - before);
    const Duration left{static_cast<std::int64_t>(std::min(to_go * static_cast<double>(span.count()), 1e15))};
    status.time_left = std::min(left, status.time_left.value_or(left));
  };
  const Spending& before = at_start_.spent;
  consider(budget.requests, before.requests, status.spent.requests, taken);
  consider(budget.queries, before.queries, status.spent.queries, taken);
  consider(budget.records, before.records, status.spent.records, taken);
  consider(budget.steps, at_start_.steps, status.steps, taken);
  if (budget.money) consider(budget.money->micros, before.money.micros, status.spent.money.micros, taken);
  if (status.time_left) *status.time_left = std::max(*status.time_left, wait);
  const Duration age = std::max(now.wall - crawl_created_, Duration{0});
  if (budget.until) consider((*budget.until - crawl_created_).count(), 0, age.count(), age);
}

}  // namespace saunter
