#include "sampling/weights/jackknife.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

namespace saunter {

std::size_t replicates_for(std::size_t parts, std::size_t rows) {
  using namespace parameters::weighing;
  return parts < 2 ? 0 : std::min(parts, rows > large_sample ? most_replicates / 2 : most_replicates);
}

double interval_factor(std::size_t replicates) {
  return quantile(boost::math::students_t{static_cast<double>(replicates - 1)}, 0.975);
}

double jackknife_variance(double value, std::span<const double> replicate_values) {
  double squares = 0;
  for (const double replicate : replicate_values) squares += (replicate - value) * (replicate - value);
  const auto count = static_cast<double>(replicate_values.size());
  return squares * (count - 1) / count;
}

}  // namespace saunter
