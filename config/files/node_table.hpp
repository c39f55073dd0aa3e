#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/faults.hpp"
#include "base/text_column.hpp"
#include "sampling/graph/graph.hpp"

namespace saunter {

// A graph's nodes.csv. Its ids are needed to build the graph, and its other columns once the graph stands.
class NodeTable {
 public:
  // `name` is the file's, for messages. Throws UsageError.
  NodeTable(std::string name, std::string_view text);

  const std::vector<std::uint64_t>& ids() const { return ids_; }
  // Gives the graph, which has all of `ids`, its states, attributes and texts. Throws UsageError.
  void describe(Graph& graph) &&;

 private:
  struct Column {
    std::string name;
    TextColumn cells;
  };

  std::vector<AccountKey> keys_in(const Graph& graph);
  void set_states(const Column& column, std::span<const AccountKey> keys, Graph& graph);
  void set_values(const Column& column, std::span<const AccountKey> keys, Graph& graph);
  void add_fault(std::size_t row, std::string_view cause);

  std::string name_;
  std::vector<std::uint64_t> ids_;
  std::vector<std::size_t> lines_;
  std::vector<Column> columns_;
  Faults faults_;
};

}  // namespace saunter
