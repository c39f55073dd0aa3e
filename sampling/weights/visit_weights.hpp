#pragma once

#include "sampling/weights/terms.hpp"
#include "sampling/weights/weights.hpp"

namespace saunter {

struct WeighedVisits {
  Weights weights;          // the diagnosis is left open
  Terms terms;              // of the variable, for each visit of the trace, burn-in included
  std::size_t visited = 0;  // distinct accounts
};

// For the walks in which a visit counts only the account visited.
WeighedVisits weigh_visits(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable,
                           Wanted wanted);

inline std::size_t burn_in_rounds(const Plan& plan, const Trace& trace) {
  return static_cast<std::size_t>(plan.burn_in * static_cast<double>(trace.rounds()));
}

}  // namespace saunter
