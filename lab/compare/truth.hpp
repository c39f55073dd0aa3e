#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sampling/graph/memory_graph.hpp"

namespace saunter::comparison {

// An attribute with more than two values, numbered from 0.
struct Categories {
  std::string name;
  std::vector<std::uint32_t> of_account;
  std::size_t count = 0;
};

// The two parts into which the attribute "side" divides a graph, as it does the barbell.
struct Cut {
  const std::vector<std::int32_t>* sides = nullptr;
  double conductance = 0;  // of MHRW
  double per_flow = 0;     // what it gains from a dummy edge across, for each unit of probability

  bool crosses(AccountKey one, AccountKey other) const {
    return ((*sides)[index_of(one)] == 0) != ((*sides)[index_of(other)] == 0);
  }
};

// What is true of a graph's whole population, by the counts that its profiles state. Throws UsageError for a graph
// with nothing to walk.
struct Truth {
  // Local assortativity reads the whole graph twice more, so it is left out unless `detailed`.
  Truth(const Graph& graph, bool detailed);

  double followers(AccountKey account) const { return follower_values[follower_ranks[index_of(account)]]; }

  ServedGraph served;
  double population = 0;
  double mean_degree = 0;
  double mean_followers = 0;
  std::vector<std::uint32_t> follower_values;  // distinct and ascending
  std::vector<std::uint32_t> follower_ranks;   // each account's index among them
  std::vector<double> follower_cdf;            // at each of them
  const std::vector<std::int32_t>* labels = nullptr;
  double label_share = 0;
  std::vector<Categories> categories;
  std::optional<Cut> cut;
  std::vector<double> assortativity;  // ascending
};

// The share of these ascending values that are at or below the given one.
double share_up_to(std::span<const double> sorted, double value);

}  // namespace saunter::comparison
