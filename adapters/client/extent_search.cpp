#include "adapters/client/extent_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/pieces.hpp"

namespace saunter {

ExtentSearch::ExtentSearch(std::string_view cursor) {
  const auto bounds = pieces_of(cursor, " ");
  if (bounds.size() != 2) return;
  low_ = parse_whole(bounds[0]).value_or(low_);
  high_ = parse_whole(bounds[1]).value_or(high_);
}

std::uint64_t ExtentSearch::position() const {
  const auto low_bits = std::bit_width(low_), high_bits = std::bit_width(high_);
  if (high_bits > low_bits + 2) return 1ULL << ((low_bits + high_bits) / 2 - 1);  // first the order of magnitude
  return low_ + (high_ - low_) / 2;
}

Outcome ExtentSearch::step(std::optional<std::uint64_t> found) const {
  const auto low = found ? std::max(*found, position()) : low_;
  const auto high = !found ? position() : low < high_ ? high_ : 2 * low;
  if (high - low <= 1 + low / 4096) return TopPosition{high - 1};
  return Continued{fmt::format("{} {}", low, high)};
}

}  // namespace saunter
