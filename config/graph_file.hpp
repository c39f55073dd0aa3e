#pragma once

#include <string>

#include "sampling/graph.hpp"

namespace saunter {

// `name` is a folder with edges.csv and perhaps nodes.csv, an edge list (gzip too), or a generator with its size.
// Throws UsageError.
Graph load_graph(const std::string& name, bool mutual);

}  // namespace saunter
