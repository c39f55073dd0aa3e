#pragma once

#include <memory>

#include "sampling/walks/walk.hpp"

namespace saunter {

// Breadth-first search, the biased baseline. The walkers share one queue and take its accounts in turn, so each visit
// after the starts is a jump. When the queue runs short, the walkers for whom nothing is left stay.
std::unique_ptr<Walk> make_bfs(WalkSetup setup);

}  // namespace saunter
