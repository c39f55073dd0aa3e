#include "adapters/client/extent_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/pieces.hpp"

namespace saunter {

ExtentSearch::ExtentSearch(std::string_view cursor) {
  const auto bounds = pieces_of(cursor, " ");
  if (bounds.size() < 2) return;
  if (bounds.size() > 2) stage_ = bounds[2] == "witness" ? Stage::witnessing : Stage::confirming;
  low_ = parse_whole(bounds[0]).value_or(low_);
  high_ = parse_whole(bounds[1]).value_or(high_);
}

std::uint64_t ExtentSearch::position() const {
  if (stage_ != Stage::bisecting) return stage_ == Stage::witnessing ? (low_ + 1) / 2 : high_;
  const auto low_bits = std::bit_width(low_), high_bits = std::bit_width(high_);
  if (high_bits > low_bits + 2) return 1ULL << ((low_bits + high_bits) / 2 - 1);  // first the order of magnitude
  return low_ + (high_ - low_) / 2;
}

Outcome ExtentSearch::step(std::optional<std::uint64_t> found) const {
  if (stage_ == Stage::witnessing) {
    if (found) return Continued{fmt::format("{} {} confirm", low_, high_)};
    return Fault{"the server no longer shows accounts that it showed a moment ago"};
  }
  // Starting afresh gives the very bound that true replies would have.
  if (stage_ == Stage::confirming) return found ? Outcome{Continued{}} : TopPosition{high_ - 1};
  const auto low = found ? std::max(*found, position()) : low_;
  const auto high = !found ? position() : low < high_ ? high_ : 2 * low;
  const bool is_narrow = high - low <= 1 + low / 4096;
  if (is_narrow && low == 0) return TopPosition{0};
  return Continued{fmt::format("{} {}{}", low, high, is_narrow ? " witness" : "")};
}

}  // namespace saunter
