#include "sampling/diagnostics/r_hat.hpp"

#include <algorithm>
#include <cmath>

namespace saunter {

double split_r_hat(std::span<const Term> terms, std::size_t walkers, double mean) {
  const std::size_t length = terms.size() / walkers / 2;
  if (length < 2) return 0;
  std::vector<double> sums(2 * walkers);
  double squares = 0;
  terms = terms.last(2 * length * walkers);
  for (std::size_t round = 0; round < 2 * length; ++round) {
    const auto half = std::span{sums}.subspan(round < length ? 0 : walkers);
    for (std::size_t walker = 0; walker < walkers; ++walker) {
      const Term& term = terms[round * walkers + walker];
      const double error = term.weighted_value - mean * term.weight;
      half[walker] += error;
      squares += error * error;
    }
  }
  const auto steps = static_cast<double>(length);
  const auto halves = static_cast<double>(sums.size());
  double total = 0;
  double between = 0;
  for (const double sum : sums) {
    total += sum / steps;
    between += sum * sum / (steps * steps);
  }
  const double within = (squares - steps * between) / (halves * (steps - 1));
  between = (between - total * total / halves) / (halves - 1);
  if (between < 1e-10) return 1;  // all accounts are alike
  return std::sqrt((steps - 1) / steps + between / std::max(within, 1e-12));
}

}  // namespace saunter
