#pragma once

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/trace.hpp"

namespace saunter {

// Whether the server leaves real follows out of its lists. A stale count leaves the two ends of every follow in
// agreement; a cut list lacks follows that their other ends show.
bool has_cut_lists(const Trace& trace, GraphView& graph);

}  // namespace saunter
