#pragma once

#include <optional>
#include <span>

#include "daemon/crawl/fetch_loop.hpp"
#include "sampling/weigh.hpp"

namespace saunter {

struct PilotResult {
  Spending spent;  // on this database so far, since the pilot's walk also rests on what was cached before
  std::int64_t rounds = 0;
  bool exhausted = false;
  std::optional<Estimate> mean_followers;
  // Some uniform draws, where they cover the whole network, and what they cost.
  std::int64_t draws = 0;
  Spending spent_on_draws;
};

// Takes the first steps of the crawl's own walk, for at most this many requests and a tenth of any budget of records
// or money. The replies stay in the cache; the visits are not stored, so the config can still change.
PilotResult run_pilot(Fetcher& fetcher, FetchLoop& loop, const Plan& plan, std::span<const Seed> seeds,
                      std::int64_t requests);

}  // namespace saunter
