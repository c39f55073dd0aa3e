#pragma once

#include <optional>
#include <string>

#include "sampling/graph.hpp"

namespace saunter {

// `name` is a folder with edges.csv and perhaps nodes.csv, an edge list (gzip too), or a generator with its size.
// Throws UsageError.
Graph load_graph(const std::string& name, bool mutual);

struct GraphText {
  std::string name;  // for messages
  std::string text;
};

Graph parse_graph(GraphText edges, const std::optional<GraphText>& nodes, bool mutual);

}  // namespace saunter
