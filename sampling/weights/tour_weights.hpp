#pragma once

#include "sampling/weights/tour_log.hpp"
#include "sampling/weights/weights.hpp"

namespace saunter {

// The balanced walk's weights. It uses up the log's stops. The diagnosis is left open.
Weights weigh_tours(TourLog& log, GraphView& graph);

}  // namespace saunter
