#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sampling/weights.hpp"

namespace saunter {

// The 97.5% point of Student's t with `replicates - 1` degrees of freedom.
double interval_factor(std::size_t replicates);

// The JK1 variance, centred on the whole sample's value: R's svrepdesign(type = "JK1", scale = (R - 1) / R,
// mse = TRUE).
double jackknife_variance(double value, std::span<const double> replicate_values);

// The mean of a variable over the accounts that are added, which may be any part of the sample.
class MeanEstimator {
 public:
  explicit MeanEstimator(std::size_t replicates);

  void add(double value, double weight, std::span<const float> replicate_weights);
  // Many accounts with one value: their summed weights, and the sum of their squared weights.
  void add_group(double value, double weight, double squared_weights, std::span<const double> replicate_weights);
  // The value is NaN if nothing with weight was added. There is no interval if some replicate has no weight.
  Estimate result(Verdict crawl_verdict) const;

 private:
  template <class Number>
  void accumulate(double value, double weight, double squared_weights, std::span<const Number> replicate_weights);

  struct Sums {
    double weight = 0;
    double weighted_value = 0;
  };
  std::optional<double> origin_;  // values are summed as distances from the first, so that dates keep their digits
  Sums whole_;
  double weighted_squares_ = 0;
  double squared_weights_ = 0;
  std::vector<Sums> replicates_;
};

// Quantiles of a variable, with Woodruff's interval: that of the share at or below the quantile, read back through
// the distribution. Its memory grows with the number of distinct values.
class QuantileEstimator {
 public:
  explicit QuantileEstimator(std::size_t replicates);
  QuantileEstimator(QuantileEstimator&&) noexcept;
  QuantileEstimator& operator=(QuantileEstimator&&) noexcept;
  ~QuantileEstimator();

  void add(double value, double weight, std::span<const float> replicate_weights);
  // The least value with at least this share of the weight at or below it.
  Estimate result(double share, Verdict crawl_verdict) const;
  // The share with low <= value < high: what a MeanEstimator gives for that yes/no variable.
  Estimate share_between(double low, double high, Verdict crawl_verdict) const;

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

}  // namespace saunter
