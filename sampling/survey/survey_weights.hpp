#pragma once

#include "sampling/weights/weighed_walk.hpp"

namespace saunter {

// An account that was found in lists stands for itself alone. Any other that was drawn stands for positions over
// positions drawn. Each account thus has a weight of 1 in expectation, whichever accounts were found.
WeighedWalk weigh_survey(const Plan& plan, const Trace& trace, GraphView& graph, const WeighingRequest& request);

}  // namespace saunter
