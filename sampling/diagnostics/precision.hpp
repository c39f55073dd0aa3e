#pragma once

#include <optional>

#include "sampling/weights/estimate.hpp"

namespace saunter {

// Half the interval as a share of the value; empty without an interval.
std::optional<double> precision_of(const Estimate& estimate);

// Decides when `budget.precision` is reached. Stopping at the first narrow interval would favour the reviews at which
// the replicates happen to agree, and the intervals would then cover too rarely.
// `previous` is the review before, at no more than about two thirds of the rounds; empty at the first.
bool precision_reached(double wanted, const Estimate& latest, const std::optional<Estimate>& previous);

struct Forecast {
  std::optional<double> precision;  // as `budget.precision` counts it; empty if the pilot gave no interval
  bool too_small_for_verdict = false;
};

// What to expect of spending `growth` times as much as a pilot that took `rounds` rounds, and drew this share of a
// register.
Forecast forecast_precision(const Estimate& pilot, std::size_t rounds, double growth, double share_drawn = 0);

}  // namespace saunter
