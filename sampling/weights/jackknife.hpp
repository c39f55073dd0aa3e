#pragma once

#include <array>
#include <cmath>
#include <span>

#include "sampling/parameters.hpp"

namespace saunter {

// A number for the whole sample, and then one for each replicate.
using PerSample = std::array<double, parameters::weighing::most_replicates + 1>;

// How many replicates a sample of so many rows gets from so many independent parts.
std::size_t replicates_for(std::size_t parts, std::size_t rows);

// How much of a part of the tours is in a sample, which is 0 for the whole and r + 1 for replicate r.
inline double presence_of_tours(std::size_t part, std::size_t sample, std::size_t replicates) {
  if (sample == 0) return 1;
  return part == sample - 1 ? 0 : part == sample % replicates ? 1 - parameters::weighing::second_part_left_out : 1;
}

// Scales all the unfinished tours of a replicate, up and down by turns, so that a figure's variance gains the square of
// what it would move by if they had found so much more.
inline double doubt_factor(std::size_t sample, std::size_t replicates) {
  const double step =
      std::min(parameters::weighing::doubt_of_unfinished_tours / std::sqrt(static_cast<double>(replicates)), 0.9);
  return sample % 2 == 0 ? 1 + step : 1 - step;
}

// The 97.5% point of Student's t with `replicates - 1` degrees of freedom.
double interval_factor(std::size_t replicates);

// The JK1 variance, centred on the whole sample's value: R's svrepdesign(type = "JK1", scale = (R - 1) / R,
// mse = TRUE).
double jackknife_variance(double value, std::span<const double> replicate_values);

}  // namespace saunter
