#pragma once

#include <span>
#include <vector>

#include "sampling/graph/graph_view.hpp"

namespace saunter {

// The local assortativity (Piraveenan and others 2010) of each account in the undirected graph among them, times their
// number. On that scale the mean is the graph's assortativity, and graphs of different sizes can be compared.
std::vector<double> local_assortativity(std::span<const AccountKey> accounts, GraphView& graph);

}  // namespace saunter
