#include "sampling/diagnostics/precision.hpp"

#include <algorithm>
#include <cmath>

#include "sampling/parameters.hpp"

namespace saunter {

std::optional<double> precision_of(const Estimate& estimate) {
  if (!estimate.low || !estimate.high || estimate.value == 0) return std::nullopt;
  return (*estimate.high - *estimate.low) / 2 / std::abs(estimate.value);
}

bool precision_reached(double wanted, const Estimate& latest, const std::optional<Estimate>& previous) {
  const auto is_precise = [&](const Estimate& estimate) {
    const auto precision = precision_of(estimate);
    return estimate.verdict != Verdict::not_converged && precision && *precision <= wanted;
  };
  return previous && is_precise(*previous) && is_precise(latest);
}

Forecast forecast_precision(const Estimate& pilot, std::size_t rounds, double growth, double share_drawn) {
  Forecast forecast;
  const double undrawn = share_drawn < 1 ? std::max(1 - growth * share_drawn, 0.0) / (1 - share_drawn) : 0;
  if (const auto precision = precision_of(pilot))
    forecast.precision = *precision * std::sqrt(undrawn) / std::sqrt(growth);
  forecast.too_small_for_verdict = static_cast<double>(rounds) * growth < parameters::verdict::least_rounds;
  return forecast;
}

}  // namespace saunter
