#include "tests/estimation/trial.hpp"

#include <algorithm>

#include "lab/generators/generators.hpp"
#include "sampling/weights/estimators.hpp"

namespace saunter::estimation_tests {

KnownNetwork::KnownNetwork(std::string_view generator, bool mutual)
    : KnownNetwork(*generate_graph(generator, mutual)) {}

KnownNetwork::KnownNetwork(Graph graph) : graph_(std::move(graph)), served_(graph_) {
  std::vector<AccountKey> reached = popular_seeds(1);
  std::vector<bool> seen(graph_.size());
  seen[index_of(reached[0])] = true;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const AccountKey account = reached[next];
    if (served_.profile(account).counted) population_.push_back(account);
    if (served_.profile(account).state != AccountState::ok) continue;
    for (const AccountKey far : served_.neighbours(account).slots) {
      if (!seen[index_of(far)]) reached.push_back(far);
      seen[index_of(far)] = true;
    }
  }
  std::ranges::sort(population_);
}

double KnownNetwork::mean_followers() const {
  double sum = 0;
  for (const AccountKey account : population_) sum += followers(account);
  return sum / static_cast<double>(population_.size());
}

double KnownNetwork::reciprocity() const {
  double follows = 0;
  double returned = 0;
  for (const AccountKey account : population_) {
    for (const AccountKey followed : graph_.list(account, Direction::following)) {
      ++follows;
      returned += std::ranges::binary_search(graph_.list(account, Direction::followers), followed) ? 1 : 0;
    }
  }
  return returned / follows;
}

std::vector<AccountKey> KnownNetwork::popular_seeds(std::size_t count) const {
  std::vector<AccountKey> open;
  for (std::size_t index = 0; index < graph_.size(); ++index) {
    if (served_.profile(key_at(index)).state == AccountState::ok) open.push_back(key_at(index));
  }
  const auto last = open.begin() + static_cast<std::ptrdiff_t>(std::min(count, open.size()));
  std::ranges::partial_sort(open, last, std::greater{},
                            [&](AccountKey account) { return std::pair{served_.profile(account).degree, account}; });
  return {open.begin(), last};
}

Plan planned(Method method, const Budget& budget, std::uint64_t random_seed, std::size_t seeds) {
  return make_plan({.method = method},
                   {.costs = counts_in_lists, .budget = budget, .seeds = seeds, .random_seed = random_seed});
}

Trial::Trial(const KnownNetwork& known, const Plan& chosen, std::span<const AccountKey> seeds, const Budget& budget,
             bool profiles_show_privacy)
    : network(known),
      plan(chosen),
      graph(known.served(), {counts_in_lists, plan.max_degree, plan.random_seed, profiles_show_privacy}),
      trace(crawl_in_memory(plan, seeds, graph, budget).trace),
      sample(weigh(plan, trace, graph)) {}

Estimate Trial::mean_followers(const Sample& weighed) const {
  const WeightedRows& rows = weighed.rows;
  MeanEstimator mean{rows.replicates};
  for (std::size_t row = 0; row < rows.size(); ++row) mean.add(network.followers(rows.accounts[row]), rows[row]);
  return mean.result(weighed.diagnosis.verdict);
}

}  // namespace saunter::estimation_tests
