#pragma once

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/trace.hpp"

namespace saunter {

// Whether the starts lie in two regions that have hardly a follow between them, and that walkers hardly ever crossed.
bool has_bottleneck(const Trace& trace, GraphView& graph);

}  // namespace saunter
