#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <utility>

#include "lab/generators/models.hpp"

namespace saunter::generators {
namespace {

constexpr std::int32_t attribute_categories = 200;

// The configuration model: pairs the ends of ties at random. Ends that would make a loop or a repeat are paired again,
// so that the degrees come out nearly as asked.
std::vector<Follow> pair_ends(const std::vector<double>& degrees, Rng& rng) {
  std::vector<AccountKey> ends;
  for (std::size_t account = 0; account < degrees.size(); ++account) {
    ends.insert(ends.end(), round_at_random(rng, degrees[account]), key_at(account));
  }
  std::vector<Follow> ties;
  boost::unordered_flat_set<std::uint64_t> made;
  made.reserve(ends.size() / 2);
  for (int round = 0; round < 8; ++round) {
    for (std::size_t left = ends.size(); left > 1; --left) std::swap(ends[left - 1], ends[rng.below(left)]);
    std::vector<AccountKey> unpaired;
    for (std::size_t at = 0; at + 1 < ends.size(); at += 2) {
      const auto [low, high] = std::minmax(ends[at], ends[at + 1]);
      if (low != high && made.insert(index_of(low) << 32 | index_of(high)).second) {
        ties.push_back({low, high});
      } else {
        unpaired.insert(unpaired.end(), {low, high});
      }
    }
    ends = std::move(unpaired);
  }
  return ties;
}

// Ties the first account of each further component to an earlier account.
std::vector<Follow> connected(std::size_t accounts, std::vector<Follow> ties, Rng& rng) {
  boost::disjoint_sets_with_storage<> components{accounts};
  for (const auto [one, other] : ties) components.union_set(index_of(one), index_of(other));
  for (std::size_t account = 1; account < accounts; ++account) {
    if (components.find_set(account) == components.find_set(account - 1)) continue;
    components.union_set(account, account - 1);
    ties.push_back({key_at(account), key_at(rng.below(account))});
  }
  return ties;
}

std::vector<Follow> gaussian_community(std::size_t accounts, double mean, Rng& rng) {
  std::vector<double> degrees(accounts);
  for (double& degree : degrees) degree = std::max(1.0, mean + mean / 4 * random_normal(rng));
  return connected(accounts, pair_ends(degrees, rng), rng);
}

Graph with_paper_attributes(Graph graph, Rng& rng) {
  auto& gaussian = graph.attributes["g_attribute"];
  auto& skewed = graph.attributes["p_attribute"];
  while (gaussian.size() < graph.size()) {
    const auto category = std::lround((attribute_categories + 1) / 2.0 + 30 * random_normal(rng));
    if (category < 1 || category > attribute_categories) continue;
    gaussian.push_back(static_cast<std::int32_t>(category));
    skewed.push_back(static_cast<std::int32_t>(random_power_law(rng, 1, attribute_categories + 1, 1.5)));
  }
  return graph;
}

}  // namespace

Graph barabasi_albert(std::size_t accounts, std::size_t ties_each, Rng& rng) {
  std::vector<Follow> ties;
  ties.reserve(accounts * ties_each);
  std::vector<AccountKey> last_chosen_by(accounts, no_account);
  for (std::size_t account = 1; account < accounts; ++account) {
    const std::size_t earlier_ties = ties.size();
    while (ties.size() - earlier_ties < std::min(account, ties_each)) {
      AccountKey chosen = key_at(ties.size() - earlier_ties);  // the first accounts form a clique
      if (account > ties_each) {
        const std::size_t end = rng.below(2 * earlier_ties);
        chosen = end % 2 == 0 ? ties[end / 2].source : ties[end / 2].target;
      }
      if (std::exchange(last_chosen_by[index_of(chosen)], key_at(account)) == key_at(account)) continue;
      ties.push_back({key_at(account), chosen});
    }
  }
  return numbered(accounts, std::move(ties), true);
}

Graph power_law(std::size_t accounts, double mean_ties, double exponent, Rng& rng) {
  // Degrees end near sqrt(all ends), above which a graph without repeats cannot be paired at random.
  const double spread = std::max(2.0, 3 * std::sqrt(static_cast<double>(accounts) / mean_ties));
  std::vector<double> degrees(accounts);
  for (double& degree : degrees) degree = random_power_law(rng, 1, spread, exponent);
  const double scale = mean_ties * static_cast<double>(accounts) / std::accumulate(degrees.begin(), degrees.end(), 0.0);
  for (double& degree : degrees) degree *= scale;
  return with_paper_attributes(numbered(accounts, connected(accounts, pair_ends(degrees, rng), rng), true), rng);
}

Graph barbell(std::size_t accounts, double sparse_side_ties, Rng& rng) {
  const std::size_t half = accounts / 2;
  std::vector<Follow> ties = gaussian_community(half, sparse_side_ties, rng);
  for (const auto [one, other] : gaussian_community(accounts - half, 2 * sparse_side_ties, rng)) {
    ties.push_back({key_at(half + index_of(one)), key_at(half + index_of(other))});
  }
  ties.push_back({key_at(rng.below(half)), key_at(half + rng.below(accounts - half))});
  Graph graph = with_paper_attributes(numbered(accounts, std::move(ties), true), rng);
  auto& side = graph.attributes["side"];
  side.resize(half, 0);
  side.resize(accounts, 1);
  return graph;
}

Graph star(std::size_t accounts) {
  std::vector<Follow> ties;
  ties.reserve(accounts);
  for (std::size_t leaf = 1; leaf < accounts; ++leaf) ties.push_back({key_at(leaf), key_at(0)});
  return numbered(accounts, std::move(ties), true);
}

}  // namespace saunter::generators
