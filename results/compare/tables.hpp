#pragma once

#include <span>
#include <string>

#include "results/document.hpp"
#include "sampling/compare/outcome.hpp"

namespace saunter::comparison {

// The graph, API, budget, runs and seeds, in a sentence.
std::string describe(const Outcome& outcome);
// The papers' metrics at the end of the runs, with a row for each method.
Table paper_table(const Outcome& outcome);
// The description and the tables, with what their columns mean.
std::vector<Block> summary_blocks(const Outcome& outcome);

// Every metric at every point, a row each.
std::string outcomes_csv(std::span<const Outcome> outcomes);

}  // namespace saunter::comparison
