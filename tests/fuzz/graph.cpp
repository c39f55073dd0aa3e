// The input is an edge list, and perhaps a nodes.csv after it.
#include "base/errors.hpp"
#include "config/files/graph_file.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace saunter;
  std::string_view input = fuzz_text(data, size);
  GraphText edges{"file", std::string{take_part(input)}};
  const auto nodes = input.empty() ? std::nullopt : std::optional{GraphText{"file", std::string{input}}};
  try {
    const Graph graph = parse_graph(std::move(edges), nodes, size % 2 == 0);
    for (std::size_t index = 0; index < graph.size(); ++index) {
      insist(graph.find(graph.id(key_at(index))) == key_at(index), "ids are distinct and ascend");
      for (const AccountKey other : graph.slots(key_at(index))) insist(index_of(other) < graph.size(), "ends exist");
    }
    for (const auto& column : graph.attributes) insist(column.second.size() == graph.size(), "attributes are whole");
  } catch (const UsageError& error) {
    insist(std::string_view{error.what()}.starts_with("file:"), "a refusal names its place");
  }
  return 0;
}
