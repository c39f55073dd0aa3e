#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "sampling/walks/trace.hpp"
#include "sampling/weights/estimators.hpp"
#include "sampling/weights/weighed_walk.hpp"

namespace saunter {

// Estimates a lower bound on the share of the network's accounts that a walk cannot reach. Of three kinds of evidence
// it takes the strongest:
// - a celebrity states more followers than the accounts within reach account for;
// - uniformly drawn accounts have no tie that can be walked;
// - fewer of those have been seen than the share of its own population that the walk claims to have seen.
class ReachEstimator {
 public:
  explicit ReachEstimator(GraphView& graph) : graph_(graph) {}

  // Takes the weighted sample of lists.
  void add(const Neighbours& list, const RowWeight& weight);
  Estimate result(const Trace& trace, const WeighedWalk& walk) const;

 private:
  struct Celebrity {
    std::uint32_t degree = 0;
    RatioSums slots;  // that lead to it, over two for each list: a share, since a list has at most two
    double all_slots = 0;
    double lists = 0;
  };

  Estimate shortfall_of(const Celebrity& celebrity, const Estimate& size) const;

  GraphView& graph_;
  RatioSums lists_{0};
  std::size_t list_count_ = 0;
  boost::unordered_flat_map<AccountKey, Celebrity> celebrities_;
};

}  // namespace saunter
