#include "lab/compare/outcome.hpp"

#include <algorithm>
#include <numeric>

#include "lab/compare/observer.hpp"

namespace saunter::comparison {
namespace {

// Sorting comes first, so that the sums do not depend on the order in which threads finished.
Spread spread_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {};
  std::ranges::sort(values);
  const auto runs = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / runs;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const std::size_t tail = values.size() / 20;
  return {.runs = values.size(),
          .mean = mean,
          .rms = std::sqrt(mean * mean + squares / runs),
          .deviation = runs > 1 ? std::sqrt(squares / (runs - 1)) : NAN,
          .low = values[tail],
          .high = values[values.size() - 1 - tail]};
}

}  // namespace

Spread Standing::at_end(Metric metric, std::uint16_t attribute) const {
  const auto found = spreads.find({metric, attribute});
  return found == spreads.end() ? Spread{} : found->second;
}

Outcome::Outcome(Study studied, const Truth& truth)
    : study(std::move(studied)), population(truth.population), mean_followers(truth.mean_followers) {
  for (const Categories& attribute : truth.categories) attributes.push_back(attribute.name);
  if (study.curves) truths = true_distributions(truth);
}

std::string Outcome::name_of(const Point& point) const {
  const std::string name{info_of(point.metric).name};
  return point.metric == Metric::categories ? name + "_" + attributes[point.attribute] : name;
}

void RunPool::add(std::span<const Measurement> run) {
  ++runs_;
  for (const Measurement& measurement : run) values_[measurement.point].push_back(measurement.value);
}

std::map<Point, Spread> RunPool::spreads() {
  std::map<Point, Spread> spreads;
  for (auto& [point, values] : values_) {
    if (point.along == Along::end || values.size() == runs_) spreads.emplace(point, spread_of(std::move(values)));
  }
  return spreads;
}

}  // namespace saunter::comparison
