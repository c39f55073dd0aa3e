#pragma once

#include <vector>

#include "lab/compare/metric.hpp"
#include "lab/compare/study.hpp"
#include "lab/compare/truth.hpp"

namespace saunter::comparison {

// The runs of one contender. Each depends only on the study's seed and its own number, and they can run side by side.
class Trials {
 public:
  Trials(const Study& study, const Contender& contender, const Truth& truth);

  // That of every run, but for its random seed.
  const Plan& plan() const { return plan_; }
  // Empty if the budget does not even buy the starts. A point on a curve is given only if the run got that far.
  std::vector<Measurement> run(std::size_t number) const;

 private:
  std::vector<AccountKey> seeds_for(const Plan& plan) const;

  const Study& study_;
  const Truth& truth_;
  Plan plan_;
  std::vector<LoggedEvent> log_;
  std::size_t seed_count_ = 0;
  std::vector<AccountKey> eligible_seeds_;
};

}  // namespace saunter::comparison
