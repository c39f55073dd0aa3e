#include "sampling/walks/trace.hpp"

#include <algorithm>

namespace saunter {

Trace Trace::first_rounds(std::size_t count) const {
  const auto first = [&](const auto& all) { return std::span{all}.first(std::min(count * walkers, all.size())); };
  const auto later_charts = std::ranges::upper_bound(tours.charts, count, {}, &ChartRecord::round);
  return {walkers,
          {first(visits).begin(), first(visits).end()},
          {{tours.charts.begin(), later_charts}, {first(tours.steps).begin(), first(tours.steps).end()}}};
}

}  // namespace saunter
