#pragma once

#include <vector>

#include "sampling/weighing/terms.hpp"
#include "sampling/weights.hpp"

namespace saunter {

// For the walks in which a visit counts only the account visited. The diagnosis is left open.
Weights weigh_visits(const Plan& plan, const Trace& trace, GraphView& graph);

// A term for each visit of the trace. Those of the burn-in are not spared.
std::vector<Term> visit_terms(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable);

inline std::size_t burn_in_rounds(const Plan& plan, const Trace& trace) {
  return static_cast<std::size_t>(plan.burn_in * static_cast<double>(trace.rounds()));
}

}  // namespace saunter
