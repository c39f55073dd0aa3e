#pragma once

#include <memory>

#include "sampling/walks/walk.hpp"

namespace saunter {

// The simple random walk, and the non-backtracking one of Lee, Xu and Eun (2012). Both visit an account in proportion
// to the length of its list, whatever its profile states, and a stay is a visit.
std::unique_ptr<Walk> make_srw(WalkSetup setup);
std::unique_ptr<Walk> make_nbrw(WalkSetup setup);

}  // namespace saunter
