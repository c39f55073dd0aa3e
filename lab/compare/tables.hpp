#pragma once

#include <span>
#include <string>

#include "lab/compare/outcome.hpp"
#include "results/render/document.hpp"

namespace saunter::comparison {

// What was run, and tables of the papers' metrics at the end of the runs.
std::vector<Block> paper_blocks(const Outcome& outcome);
// The same with errors and spending, and with what the columns mean.
std::vector<Block> summary_blocks(const Outcome& outcome);

// Every metric at every point, a row each.
std::string outcomes_csv(std::span<const Outcome> outcomes);

}  // namespace saunter::comparison
