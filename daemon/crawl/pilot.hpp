#pragma once

#include <optional>
#include <span>

#include "daemon/crawl/fetch_loop.hpp"
#include "sampling/weigh.hpp"

namespace saunter {

struct PilotResult {
  Spending spent;  // on this database so far, since the pilot's walk also rests on what was cached before
  std::int64_t rounds = 0;
  std::int64_t steps = 0;
  std::optional<double> share_of_register;  // that a survey has drawn
  bool exhausted = false;
  std::optional<Estimate> mean_followers;
};

// Of its records and its money.
Budget with_a_tenth_to_spend(Budget budget, const Spending& spent);

// Takes the first steps of the crawl's own walk, for at most this many requests and a tenth of any budget of records
// or money. The replies stay in the cache; the visits are not stored, so the config can still change.
PilotResult run_pilot(Fetcher& fetcher, FetchLoop& loop, const Plan& plan, std::span<const Seed> seeds,
                      std::int64_t requests);

}  // namespace saunter
