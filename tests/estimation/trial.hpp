#pragma once

#include <string_view>
#include <vector>

#include "sampling/walks/memory_crawl.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/weigh.hpp"

namespace saunter::estimation_tests {

inline constexpr CostModel counts_in_lists{
    .page_size = 1000, .batch_size = 100, .lists_carry_counts = true, .probe_batch = 100, .probes_carry_counts = true};

// A network and the truth about its population: the members that visitable accounts connect to its largest account.
class KnownNetwork {
 public:
  explicit KnownNetwork(Graph graph);
  explicit KnownNetwork(std::string_view generator, bool mutual = false);

  const ServedGraph& served() const { return served_; }
  double followers(AccountKey account) const { return graph_.stated(account, Direction::followers); }
  const std::vector<AccountKey>& population() const { return population_; }
  double mean_followers() const;
  double reciprocity() const;
  std::vector<AccountKey> popular_seeds(std::size_t count = 8) const;

 private:
  Graph graph_;
  ServedGraph served_;
  std::vector<AccountKey> population_;
};

Plan planned(Method method, const Budget& budget, std::uint64_t random_seed, std::size_t seeds = 8);

// A crawl and its weights.
struct Trial {
  Trial(const KnownNetwork& known, const Plan& chosen, std::span<const AccountKey> seeds, const Budget& budget,
        bool profiles_show_privacy = true);

  Estimate mean_followers() const { return mean_followers(sample); }
  Estimate mean_followers(const Sample& weighed) const;

  const KnownNetwork& network;
  Plan plan;
  MemoryGraph graph;
  Trace trace;
  Sample sample;
};

inline bool covers(const Estimate& estimate, double truth) {
  return estimate.low && *estimate.low <= truth && truth <= *estimate.high;
}

}  // namespace saunter::estimation_tests
