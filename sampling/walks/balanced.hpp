#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "sampling/walk.hpp"

namespace saunter {

// A stated degree as the balanced walk uses it: an account on a list has a slot, whatever its profile says.
inline double usable_degree(const Profile& profile) { return std::max<std::uint32_t>(profile.degree, 1); }

// The same from both ends, which is what makes the walk's stationary distribution known.
inline double slot_width(SlotWeight kind, double degree, double other_degree) {
  return kind == SlotWeight::sum ? 1 / degree + 1 / other_degree : 1 / std::sqrt(degree * other_degree);
}

std::unique_ptr<Walk> make_balanced_walk(const Plan& plan, std::vector<AccountKey> starts);

}  // namespace saunter
