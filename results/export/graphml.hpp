#pragma once

#include <functional>
#include <string>

#include "results/export/export_rows.hpp"
#include "results/render/output_file.hpp"

namespace saunter {

// `graph` is "subgraph", "sample" or "visits". Returns how many nodes and edges it has.
std::int64_t write_graphml(const std::string& graph, const std::function<ExportRows(const std::string&)>& rows_of,
                           OutputFile& out);

}  // namespace saunter
