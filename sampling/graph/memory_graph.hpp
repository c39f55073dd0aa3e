#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "sampling/graph/costs.hpp"
#include "sampling/graph/graph.hpp"
#include "sampling/graph/graph_view.hpp"
#include "sampling/graph/sign_up_log.hpp"

namespace saunter {

// A graph as an API shows it: stated counts, and lists without the accounts that are gone. It is built once and
// shared by any number of runs and threads. The graph must outlive it.
class ServedGraph {
 public:
  explicit ServedGraph(const Graph& graph);
  ServedGraph(const ServedGraph&) = delete;
  ServedGraph& operator=(const ServedGraph&) = delete;

  const Graph& graph() const { return graph_; }
  std::size_t size() const { return accounts_.size(); }
  std::uint32_t largest_degree() const { return largest_degree_; }
  Profile profile(AccountKey account) const {
    const Account& found = accounts_[index_of(account)];
    return {found.degree, static_cast<AccountState>(found.state), found.counted != 0};
  }
  Neighbours neighbours(AccountKey account) const {
    const Account& found = accounts_[index_of(account)];
    return {{slots_ + found.first_slot, found.slots}, found.followers};
  }

 private:
  // All that a step needs is in one cache line.
  struct Account {
    std::uint32_t degree = 0;
    std::uint32_t first_slot = 0;
    std::uint32_t slots = 0;
    std::uint32_t followers : 27 = 0;
    std::uint32_t counted : 1 = 0;
    std::uint32_t state : 4 = 0;
  };

  const Graph& graph_;
  LargeVector<Account> accounts_;
  LargeVector<AccountKey> listed_;  // empty if every account is listed: the graph's own slots then serve
  const AccountKey* slots_ = nullptr;
  std::uint32_t largest_degree_ = 0;
};

struct MemoryRules {
  CostModel costs;
  std::uint32_t max_degree = 0xFFFF'FFFF;
  std::uint64_t random_seed = 0;      // of the uniform draws
  bool profiles_show_privacy = true;  // if not, a private account proves a dead end only when its list is asked for
  std::span<const LoggedEvent> log;   // the register, where it is a log
  bool draws_from_register = false;
};

// One run's view of a served graph. It answers at once, and tallies what the daemon would have spent. Cache hits cost
// nothing, and are not counted.
class MemoryGraph final : public GraphView {
 public:
  MemoryGraph(const ServedGraph& served, const MemoryRules& rules);

  std::optional<Profile> profile(AccountKey account) override {
    if (!is_known(account)) [[unlikely]]
      pay_for_profile(account);
    return shown(account);
  }
  bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) override;
  std::optional<Neighbours> neighbours(AccountKey account) override {
    if (known_[index_of(account)] != Known::list) [[unlikely]] {
      if (const AccountState state = ask_for_list(account); state != AccountState::ok)
        return Neighbours{.state = state};
    }
    return served_.neighbours(account);
  }
  std::optional<AccountKey> draw(std::uint64_t number) override;

  DrawTally draw_tally() const override { return {positions_to_draw(), probes_, draws_.size()}; }
  std::optional<std::uint64_t> register_size() override;
  std::optional<std::vector<AccountKey>> entries(const RegisterBlock& block) override;

  void set_max_degree(std::uint32_t max_degree) override { rules_.max_degree = max_degree; }
  bool may_have_too_large() const override { return served_.largest_degree() > rules_.max_degree; }

  // Sends the look-ups since the last call in full batches, as the daemon does with those of one round.
  const Spending& settle();

 private:
  enum class Known : std::uint8_t { nothing, profile, list };

  bool is_known(AccountKey account) const { return profiles_are_free_ || known_[index_of(account)] != Known::nothing; }
  Profile shown(AccountKey account) const {
    Profile found = served_.profile(account);
    if (found.state == AccountState::hidden_lists && !rules_.profiles_show_privacy) found.state = AccountState::ok;
    if (found.degree > rules_.max_degree && found.state == AccountState::ok) found.state = AccountState::too_large;
    return found;
  }
  std::uint64_t positions_to_draw() const {
    return rules_.draws_from_register && !rules_.log.empty() ? rules_.log.size() : served_.size();
  }
  void pay_for_extent();
  void pay_in_full_batches(std::int64_t queries, std::int64_t records, double requests);
  void learn_profile(AccountKey account) {
    known_[index_of(account)] = std::max(known_[index_of(account)], Known::profile);
  }
  void pay_for_profile(AccountKey account);
  void pay_for_list(AccountKey account);
  AccountState ask_for_list(AccountKey account);

  const ServedGraph& served_;
  MemoryRules rules_;
  std::vector<Known> known_;
  // After its first round, a walk can name only accounts that it has drawn or seen on a list.
  bool profiles_are_free_ = false;
  std::vector<bool> refused_;
  std::vector<AccountKey> draws_;
  std::uint64_t probes_ = 0;
  boost::unordered_flat_set<AccountKey> probed_;
  std::int64_t unsent_look_ups_ = 0;
  std::set<RegisterBlock> blocks_read_;
  bool knows_extent_ = false;
  double room_in_batches_ = 0;  // in requests
  Spending spent_;
};

}  // namespace saunter
