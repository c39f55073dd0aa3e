#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <vector>

#include "sampling/graph/account.hpp"

namespace saunter {

struct DrawnAccount {
  AccountKey account{};
  double chance = 1;
};

// Priority sampling (Duffield, Lund and Thorup 2007) draws in proportion to weight, in one pass and without repeats.
// An account's priority is |weight| / u, with u uniform in (0, 1]. The `count` highest are drawn, and estimates are
// unbiased with chance = min(1, |weight| / the next priority).
class PrioritySampler {
 public:
  PrioritySampler(std::size_t count, std::uint64_t seed) : count_(count), seed_(seed) {}

  void offer(AccountKey account, double weight);
  // In random order, so that those who are followed up first are a random part of the draw.
  std::vector<DrawnAccount> draw() &&;

 private:
  struct Candidate {
    double priority = 0;
    double size = 0;
    AccountKey account{};

    bool operator>(const Candidate& other) const { return priority > other.priority; }
  };

  std::size_t count_;
  std::uint64_t seed_;
  double threshold_ = 0;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> highest_;
};

// Turns an account's weights in the sample into those in a follow-up, which it entered with `chance` and in whose
// random order it has `place`. The replicates then hold the variance of the draw too.
void weigh_follow_up(double& weight, std::span<float> replicates, double chance, std::size_t place);

}  // namespace saunter
