#pragma once

#include <span>

#include "sampling/weights/weighed_walk.hpp"

namespace saunter {

// Split R-hat (Gelman and others, Bayesian Data Analysis, 3rd edition, section 11.4): sqrt((n - 1) / n + B / W), where
// B is the variance between the means of the walkers' half paths, W that within them, and n their length. It is taken
// on each visit's part in the error of the weighted mean. `terms` are whole rounds. 0 if they are too few.
double split_r_hat(std::span<const Term> terms, std::size_t walkers, double mean);

}  // namespace saunter
