#pragma once

#include "sampling/weights/weighed_walk.hpp"

namespace saunter {

// The balanced walk's weights. They rest on the trace's record of tours, and on nothing that steers the walk.
WeighedWalk weigh_tours(const Plan& plan, const Trace& trace, GraphView& graph, const WeighingRequest& request);
// Its terms alone, which take far less memory.
Terms terms_of_tours(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable);

}  // namespace saunter
