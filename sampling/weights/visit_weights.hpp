#pragma once

#include "sampling/weights/weighed_walk.hpp"

namespace saunter {

// For the walks in which a visit counts only the account visited.
WeighedWalk weigh_visits(const Plan& plan, const Trace& trace, GraphView& graph, const WeighingRequest& request);

}  // namespace saunter
