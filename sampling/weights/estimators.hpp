#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sampling/weights/estimate.hpp"
#include "sampling/weights/weighted_rows.hpp"

namespace saunter {

// Where a share's "yes" or "no" is rare or absent, it gets an interval that stays within [0, 1] and always has a width.
Estimate with_binomial_interval_if_rare(Estimate share, std::size_t replicates);

// What an estimate takes over from the crawl as a whole.
struct CrawlQuality {
  Verdict verdict = Verdict::not_converged;
  bool is_census = false;  // the sample is the whole population, so every estimate is exact
};

// The mean of a variable over the accounts that are added, which may be any part of the sample.
class MeanEstimator {
 public:
  explicit MeanEstimator(std::size_t replicates);

  void add(double value, const RowWeight& weight);
  // Many accounts with one value: their summed weights, and the sum of their squared weights.
  void add_group(double value, double weight, double squared_weights, std::span<const double> replicate_weights);
  // The value is NaN if nothing with weight was added. There is no interval if some replicate has no weight.
  Estimate result(CrawlQuality crawl) const;
  Estimate result(Verdict crawl_verdict) const { return result(CrawlQuality{crawl_verdict}); }
  // The same for a variable that is 1 or 0.
  Estimate share(CrawlQuality crawl) const;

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

// A ratio of two totals, in the whole sample and then in each replicate.
struct RatioSums {
  std::vector<double> numerators;
  std::vector<double> denominators;

  explicit RatioSums(std::size_t replicates) : numerators(replicates + 1), denominators(replicates + 1) {}
  void add(double numerator, double denominator, const RowWeight& weight);
  // Where the replicates do not differ, only the number of observations says how much was seen.
  std::optional<Estimate> as_share(std::size_t observations) const;
  // The interval is symmetric in the logarithm, and never goes below the accounts that were seen.
  std::optional<Estimate> as_size(std::size_t seen) const;
};

struct WeightedValue {
  double value;
  double weight;
};

// Both take a distribution in ascending order.
// The share of the variable's total that its top so many of the population have.
double top_share(std::span<const WeightedValue> sorted, double top);
// Twice the area between the diagonal and the Lorenz curve.
double gini(std::span<const WeightedValue> sorted);

// Quantiles of a variable, with Woodruff's interval: that of the share at or below the quantile, read back through
// the distribution. Its memory grows with the number of distinct values.
class QuantileEstimator {
 public:
  explicit QuantileEstimator(std::size_t replicates);
  QuantileEstimator(QuantileEstimator&&) noexcept;
  QuantileEstimator& operator=(QuantileEstimator&&) noexcept;
  ~QuantileEstimator();

  void add(double value, const RowWeight& weight);
  // The least value with at least this share of the weight at or below it. It is not converged if it may well lie
  // beyond the values that were seen.
  Estimate result(double share, CrawlQuality crawl) const;
  // The share with low <= value < high, as `MeanEstimator::share` gives it.
  Estimate share_between(double low, double high, CrawlQuality crawl) const;
  // A figure from 0 to 1 that is a smooth function of the distribution, with the jackknife's interval.
  Estimate concentration(const std::function<double(std::span<const WeightedValue>)>& figure, CrawlQuality crawl) const;

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

}  // namespace saunter
