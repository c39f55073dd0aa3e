#pragma once

#include <optional>
#include <vector>

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/plan.hpp"

namespace saunter {

// The uniform draws against which a walk's reach is checked, with the lists of those that have few ties. They are no
// part of the sample. Empty while the graph answers "not yet"; there are fewer than planned where most positions are
// unused.
std::optional<std::vector<AccountKey>> take_check_draws(const Plan& plan, GraphView& graph);

}  // namespace saunter
