#pragma once

#include <cstdint>
#include <functional>

#include "base/large_vector.hpp"
#include "sampling/graph/account.hpp"

namespace saunter {

// A variable, given an account and its stated degree.
using AccountVariable = std::function<double(AccountKey, std::uint32_t)>;

// What one visit adds to the two sums of a weighted mean.
struct Term {
  float weight = 0;
  float weighted_value = 0;
};

using Terms = LargeVector<Term>;

}  // namespace saunter
