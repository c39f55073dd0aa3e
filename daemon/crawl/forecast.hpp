#pragma once

#include "daemon/crawl/pilot.hpp"
#include "results/render/document.hpp"

namespace saunter {

struct ForecastBasis {
  Budget budget;
  CostModel costs;
  WallTime now;
  Duration time_for_a_request{0};  // as measured, with requests overlapping
  std::int64_t database_bytes = 0;
  std::int64_t free_bytes = 0;
};

// What the whole budget will take and give, by scaling a pilot up. Later steps hit the cache more often, so on a small
// network it errs on the dear side.
std::vector<Block> forecast_blocks(const PilotResult& pilot, const ForecastBasis& basis);

}  // namespace saunter
