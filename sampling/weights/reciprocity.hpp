#pragma once

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "sampling/graph/graph_view.hpp"
#include "sampling/weights/estimators.hpp"

namespace saunter {

// The share of follows that are returned, from a weighted sample of whole lists.
class ReciprocityEstimator {
 public:
  void add(const Neighbours& list, const RowWeight& weight) {
    if (lists_++ == 0) sums_ = RatioSums{weight.replicates.size()};
    sorted_.assign(list.slots.begin(), list.slots.end());
    boost::sort::pdqsort(sorted_.begin(), sorted_.end());
    const auto returned = static_cast<double>(2 * std::ranges::unique(sorted_).size());
    sums_.add(returned, static_cast<double>(list.slots.size()), weight);
  }
  std::optional<Estimate> result() const { return sums_.as_share(lists_); }

 private:
  RatioSums sums_{0};
  std::size_t lists_ = 0;
  std::vector<AccountKey> sorted_;
};

}  // namespace saunter
