#pragma once

#include <memory>

#include "sampling/walks/walk.hpp"

namespace saunter {

// beta-MHRW and Reselecting-MHRW (Matsumura and Shudo 2019): MHRW that proposes low degrees more often. Under cost
// reduction it begins with a phase of plain MHRW, named "mhrw", whose mean degree stands in for unknown degrees.
std::unique_ptr<Walk> make_fewer_stays_walk(WalkSetup setup);

}  // namespace saunter
