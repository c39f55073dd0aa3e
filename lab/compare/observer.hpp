#pragma once

#include <vector>

#include "lab/compare/metric.hpp"
#include "lab/compare/study.hpp"
#include "lab/compare/truth.hpp"
#include "sampling/walks/memory_crawl.hpp"
#include "sampling/walks/metrics.hpp"

namespace saunter::comparison {

// 1, 1.5, 2, 3, 5 and 7 times the powers of ten, from `first` up to `last`.
std::vector<double> round_marks(double first, double last);

// The true values of the distributions that an Observer gives.
std::vector<Measurement> true_distributions(const Truth& truth);

// Holds ever longer beginnings of one finished run against the truth.
class Observer {
 public:
  Observer(const Study& study, const Truth& truth, const Plan& plan, const Walk& walk, const MemoryCrawl& crawl,
           GraphView& graph);

  // Every metric after so many rounds, which must not be fewer than at the last call.
  const std::vector<Measurement>& after(std::size_t rounds);
  // The distributions as of the last call.
  void add_distributions(std::vector<Measurement>& measurements);

 private:
  void note(Metric metric, double value) { latest_.push_back({{metric}, value}); }
  void note_spending();
  void note_spread();
  void note_discoveries(std::size_t first_new);
  void note_estimates();

  const Study& study_;
  const Truth& truth_;
  const Plan& plan_;

  const MemoryCrawl& crawl_;
  GraphView& graph_;
  WalkMeter meter_;
  std::size_t rounds_ = 0;
  std::vector<Measurement> latest_;
  std::vector<std::vector<bool>> categories_found_;
  std::vector<double> flows_added_;
  double dummy_flow_ = 0;
  std::vector<double> estimated_cdf_;
};

}  // namespace saunter::comparison
