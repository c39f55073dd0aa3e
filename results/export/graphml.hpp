#pragma once

#include "results/export/export_rows.hpp"
#include "results/render/output_file.hpp"

namespace saunter {

// Each returns how many nodes and edges it wrote.
std::int64_t write_subgraph_graphml(ExportRows& nodes, ExportRows& edges, OutputFile& out);
// Nodes only: most accounts of the sample were never visited, so their follows are unknown.
std::int64_t write_sample_graphml(ExportRows& sample, OutputFile& out);
// An edge for each step of each walker, stays included. `placeholders` has the ids of forgotten accounts.
std::int64_t write_visits_graphml(ExportRows& nodes, ExportRows& visits, ExportRows& placeholders, OutputFile& out);

}  // namespace saunter
