#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sampling/costs.hpp"
#include "sampling/graph.hpp"
#include "sampling/graph_view.hpp"

namespace saunter {

// A graph as an API shows it: stated counts, and lists without the accounts that are gone. It is built once and
// shared by any number of runs and threads. The graph must outlive it.
class ServedGraph {
 public:
  explicit ServedGraph(const Graph& graph);
  ServedGraph(const ServedGraph&) = delete;
  ServedGraph& operator=(const ServedGraph&) = delete;

  const Graph& graph() const { return graph_; }
  std::size_t size() const { return profiles_.size(); }
  Profile profile(AccountKey account) const { return profiles_[index_of(account)]; }
  Neighbours neighbours(AccountKey account) const {
    const AccountKey* const* bounds = &bounds_[2 * index_of(account)];
    const std::span slots{bounds[0], bounds[2]};
    return {slots, static_cast<std::uint32_t>(bounds[1] - bounds[0])};
  }

 private:
  const Graph& graph_;
  std::vector<Profile> profiles_;
  std::vector<AccountKey> listed_;         // empty if every account is listed: the graph's own slots then serve
  std::vector<const AccountKey*> bounds_;  // where each list begins: two for each account, and the end
};

struct MemoryRules {
  CostModel costs;
  std::uint32_t max_degree = 0xFFFF'FFFF;
  std::uint64_t random_seed = 0;      // of the uniform draws
  bool profiles_show_privacy = true;  // if not, a private account proves a dead end only when its list is asked for
};

// One run's view of a served graph. It answers at once, and tallies what the daemon would have spent.
class MemoryGraph final : public GraphView {
 public:
  MemoryGraph(const ServedGraph& served, const MemoryRules& rules);

  std::optional<Profile> profile(AccountKey account) override;
  bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) override;
  std::optional<Neighbours> neighbours(AccountKey account) override;
  std::optional<AccountKey> draw(std::uint64_t place) override;

  // Sends the look-ups since the last call in full batches, as the daemon does with those of one round.
  const Spending& settle();

 private:
  enum class Known : std::uint8_t { nothing, profile, list };

  Profile shown(AccountKey account) const;
  void pay_for_profile(AccountKey account);
  void pay_for_list(AccountKey account);
  Neighbours first_neighbours(AccountKey account);

  const ServedGraph& served_;
  MemoryRules rules_;
  std::vector<Known> known_;
  std::vector<bool> refused_;
  std::vector<AccountKey> draws_;
  std::uint64_t probes_ = 0;
  std::int64_t unsent_look_ups_ = 0;
  Spending spent_;
};

}  // namespace saunter
