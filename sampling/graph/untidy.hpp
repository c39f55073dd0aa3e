#pragma once

#include "sampling/graph/graph.hpp"

namespace saunter {

// Makes about this share of the accounts private, suspended or opted out, and sets as many counts off their lists.
void make_untidy(Graph& graph, double share, std::uint64_t seed);

}  // namespace saunter
