#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/large_vector.hpp"
#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/plan.hpp"
#include "sampling/walks/trace.hpp"

namespace saunter {

// The papers' metrics that need no ground truth, over all visits, burn-in included.
struct WalkMetrics {
  std::int64_t visits = 0;
  std::int64_t steps = 0;  // of all walkers, so the visits without the starts
  std::int64_t stays = 0;
  std::int64_t dummy_moves = 0;
  std::int64_t accounts = 0;
  double mean_degree_of_visits = 0;        // E_r(k)
  double mean_degree_of_accounts = 0;      // E_u(k)
  std::optional<std::int64_t> components;  // among the visited accounts; empty if some list is not known

  double stay_share() const { return steps > 0 ? static_cast<double>(stays) / static_cast<double>(steps) : 0; }
  double visits_per_account() const {
    return accounts > 0 ? static_cast<double>(visits) / static_cast<double>(accounts) : 0;
  }
};

// Follows a walk, so that its metrics can be read at any length.
class WalkMeter {
 public:
  struct Visited {
    AccountKey account;
    std::uint32_t degree = 0;
    std::uint32_t visits = 0;
    std::uint32_t parent = 0;  // in the forest of components
  };

  explicit WalkMeter(GraphView& graph) : graph_(graph) {}

  void add(std::span<const Visit> visits);
  WalkMetrics metrics() const;
  // In the order of their first visits.
  std::span<const Visited> visited() const { return visited_; }

 private:
  bool has_visited(AccountKey account) const {
    return index_of(account) < rows_.size() && rows_[index_of(account)] > 0;
  }
  void add_account(const Visit& first);
  void join_neighbours(std::uint32_t row);
  std::uint32_t root_of(std::uint32_t row);

  GraphView& graph_;
  LargeVector<std::uint32_t> rows_;  // by key, counted from 1
  LargeVector<Visited> visited_;
  std::array<std::int64_t, move_names.size()> moves_{};
  std::optional<std::int64_t> components_ = 0;
};

// Each account once, in the order of their first visits.
std::vector<AccountKey> visited_accounts(const Trace& trace);

// The least that these visits would have cost in queries without cost reduction, which needs the degree of every
// neighbour of a visited account. Refused candidates would add more. Empty for a walk without cost reduction.
std::optional<std::int64_t> least_queries_without_cost_reduction(const Plan& plan, const Trace& trace,
                                                                 GraphView& graph);

}  // namespace saunter
