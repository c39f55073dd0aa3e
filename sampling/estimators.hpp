#pragma once

#include <span>
#include <vector>

#include "sampling/weights.hpp"

namespace saunter {

// The mean of a variable over the accounts that are added, which may be any part of the sample.
class MeanEstimator {
 public:
  explicit MeanEstimator(std::size_t replicates);

  void add(double value, double weight, std::span<const float> replicate_weights);
  Estimate result(Verdict crawl_verdict) const;

 private:
  struct Sums {
    double weight = 0;
    double weighted_value = 0;
  };
  Sums whole_;
  std::vector<Sums> replicates_;
};

}  // namespace saunter
