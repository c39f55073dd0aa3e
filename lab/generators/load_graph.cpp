#include "lab/generators/load_graph.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "config/files/graph_file.hpp"
#include "lab/generators/generators.hpp"

namespace saunter {

Graph load_graph(const std::string& name, bool mutual) {
  if (auto read = read_graph(name, mutual)) return std::move(*read);
  if (auto generated = generate_graph(name, mutual)) return std::move(*generated);
  throw UsageError(
      fmt::format("the graph {} is no file, no folder, and no generator with its size (such as social:10000)", name));
}

}  // namespace saunter
