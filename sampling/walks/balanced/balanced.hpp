#pragma once

#include <memory>
#include <vector>

#include "sampling/walks/walk.hpp"

namespace saunter {

// Tours from the accounts seen so far into those not yet seen: see docs/method.md.
std::unique_ptr<Walk> make_balanced_walk(WalkSetup setup);

}  // namespace saunter
