#include "results/export/graphml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "results/render/markup.hpp"
#include "storage/schema/views.hpp"

namespace saunter {
namespace {

std::string_view graphml_type(std::string_view name) {
  static constexpr std::array whole_numbers{"followers", "following", "posts",  "verified",
                                            "protected", "visitable", "walker", "step"};
  if (name == "weight" || name.starts_with("replicate_")) return "double";
  return std::ranges::count(whole_numbers, name) > 0 || is_number_field(name) ? "long" : "string";
}

std::string_view text_in(const Cell& cell) { return std::get<std::string_view>(cell); }

// The first column of a node is its id.
class GraphmlWriter {
 public:
  GraphmlWriter(OutputFile& out, std::string_view graph, std::span<const std::string> node_names,
                std::span<const std::string> edge_names)
      : out_(out), node_names_(node_names), edge_names_(edge_names) {
    out_.text() +=
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    for (const std::string& name : node_names.subspan(1)) declare(name, "node");
    for (const std::string& name : edge_names) declare(name, "edge");
    out_.text() += fmt::format("<graph id=\"{}\" edgedefault=\"directed\">\n", graph);
  }

  void write_node(std::span<const Cell> cells) {
    append_escaped(out_.text().append("<node id=\""), text_in(cells[0]));
    write_data(node_names_.subspan(1, cells.size() - 1), cells.subspan(1), "</node>\n");
  }

  void write_edge(std::string_view source, std::string_view target, std::span<const Cell> cells = {}) {
    append_escaped(out_.text().append("<edge source=\""), source);
    append_escaped(out_.text().append("\" target=\""), target);
    write_data(edge_names_, cells, "</edge>\n");
  }

  std::int64_t finish() {
    out_.text() += "</graph>\n</graphml>\n";
    return written_;
  }

 private:
  void declare(const std::string& name, std::string_view owner) {
    out_.text() += fmt::format("<key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", escaped(name),
                               owner, graphml_type(name));
  }

  void write_data(std::span<const std::string> names, std::span<const Cell> cells, std::string_view closing) {
    std::string& text = out_.text().append("\">");
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (std::holds_alternative<std::monostate>(cells[i])) continue;
      append_escaped(text.append("<data key=\""), names[i]);
      text += "\">";
      if (std::holds_alternative<std::string_view>(cells[i])) append_escaped(text, text_in(cells[i]));
      append_number(text, cells[i]);
      text += "</data>";
    }
    text += closing;
    ++written_;
    out_.spill();
  }

  OutputFile& out_;
  std::span<const std::string> node_names_;
  std::span<const std::string> edge_names_;
  std::int64_t written_ = 0;
};

// An edge for each step of each walker, stays included.
void write_steps(ExportRows visits, GraphmlWriter& writer) {
  std::vector<std::string> positions;
  while (visits.next()) {
    const auto cells = visits.cells();
    const auto walker = static_cast<std::size_t>(std::get<std::int64_t>(cells[0]));
    if (walker < positions.size()) {
      writer.write_edge(positions[walker], text_in(cells[2]), std::array{cells[0], cells[1], cells[3]});
    } else {
      positions.resize(walker + 1);
    }
    positions[walker] = text_in(cells[2]);
  }
}

}  // namespace

std::int64_t write_graphml(const std::string& graph, const std::function<ExportRows(const std::string&)>& rows_of,
                           OutputFile& out) {
  // The sample has nodes only: most of its accounts were never visited, so their follows are unknown.
  ExportRows nodes = rows_of(graph == "sample" ? "sample" : "subgraph_nodes");
  std::vector<std::string> edge_names;
  if (graph == "visits") edge_names = {"walker", "step", "move"};
  GraphmlWriter writer{out, graph, nodes.names(), edge_names};
  while (nodes.next()) writer.write_node(nodes.cells());
  if (graph == "subgraph") {
    ExportRows edges = rows_of("subgraph_edges");
    while (edges.next()) writer.write_edge(text_in(edges.cells()[0]), text_in(edges.cells()[1]));
  } else if (graph == "visits") {
    ExportRows forgotten = rows_of("(SELECT DISTINCT account_id FROM visits WHERE account_id GLOB 'anonymous-*')");
    while (forgotten.next()) writer.write_node(forgotten.cells());
    write_steps(rows_of("visits"), writer);
  }
  return writer.finish();
}

}  // namespace saunter
