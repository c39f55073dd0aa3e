#pragma once

#include <optional>
#include <string>

#include "sampling/graph/graph.hpp"

namespace saunter {

// `name` is a folder with edges.csv and perhaps nodes.csv, or an edge list (gzip too). Empty if there is no such
// file. Throws UsageError.
std::optional<Graph> read_graph(const std::string& name, bool mutual);

struct GraphText {
  std::string name;  // for messages
  std::string text;
};

Graph parse_graph(GraphText edges, std::optional<GraphText> nodes, bool mutual);

}  // namespace saunter
