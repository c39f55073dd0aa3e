#pragma once

#include <string>

#include "sampling/graph/graph.hpp"

namespace saunter {

// `name` is a graph's file or folder, or a generator with its size. Throws UsageError.
Graph load_graph(const std::string& name, bool mutual);

}  // namespace saunter
