#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "adapters/mock/serving/settings.hpp"
#include "sampling/graph/graph.hpp"

namespace saunter::simulated {

struct StateSet {
  constexpr StateSet(std::initializer_list<AccountState> states) {
    for (const AccountState state : states) bits |= 1U << static_cast<unsigned>(state);
  }
  constexpr bool contains(AccountState state) const { return (bits >> static_cast<unsigned>(state) & 1U) != 0; }
  constexpr StateSet operator|(StateSet more) const {
    more.bits |= bits;
    return more;
  }

  unsigned bits = 0;
};

inline constexpr StateSet gone{AccountState::suspended, AccountState::deactivated, AccountState::missing};
inline constexpr StateSet withdrawn{AccountState::hidden_lists, AccountState::opted_out};

// The accounts of a graph as they stand at one moment, with the ids, handles and profiles that every API serves.
// Whatever the graph lacks is computed from the key when asked for, so that starting costs nothing.
class Roster {
 public:
  Roster(std::shared_ptr<const Graph> graph, const Settings& settings);

  // Moves churn and any false spell on, to this long after the first request.
  void advance(Duration elapsed);
  // For when the settings have changed.
  void forget_lists();
  Lie lie() const { return lie_; }
  bool fails_in_outage(AccountKey account) const { return chance(Event::outage, account) < settings_.partial_share; }

  const Graph& graph() const { return *graph_; }
  std::uint64_t id(AccountKey account) const;
  std::string handle(AccountKey account) const;
  // These find accounts in any state.
  std::optional<AccountKey> find_id(std::uint64_t id) const;
  std::optional<AccountKey> find_handle(std::string_view handle) const;
  // The account that had this handle before churn renamed it.
  std::optional<AccountKey> find_former_handle(std::string_view handle) const;
  // The index of the first account whose id is above this one.
  std::size_t first_above(std::uint64_t id) const;
  // Accounts in the order of their ids, from that index on, without those in these states.
  std::vector<AccountKey> run_from(std::uint64_t index, std::uint64_t most, StateSet left_out) const;
  // All such accounts, gathered when first asked for.
  std::span<const AccountKey> all_but(StateSet left_out) const;

  AccountState state(AccountKey account) const;
  bool is(AccountKey account, StateSet states) const { return states.contains(state(account)); }
  std::uint32_t count(AccountKey account, Direction direction) const;
  WallTime created_at(AccountKey account) const;
  std::int64_t posts(AccountKey account) const;
  bool label(AccountKey account) const { return labels_ != nullptr && (*labels_)[index_of(account)] != 0; }
  // These two are JSON strings, with their quotes.
  std::string_view name(AccountKey account) const;
  std::string description(AccountKey account) const;

  // The list without accounts in those states. It lasts until the next call.
  std::span<const AccountKey> list(AccountKey owner, Direction direction, StateSet left_out);

 private:
  enum class Event : std::uint8_t { outside, vanish, rename, unfollow, new_follow, outage, swap, opt_out };

  double chance(Event event, AccountKey account, std::uint64_t other = 0) const;
  bool is_renamed(AccountKey account) const;
  // The account whose handle it has, and which has its own.
  AccountKey namesake(AccountKey account) const;
  std::optional<AccountKey> find_after(char initial, std::string_view handle) const;
  std::vector<AccountKey> new_follows(AccountKey owner, Direction direction) const;
  std::vector<AccountKey> current_list(AccountKey owner, Direction direction, StateSet left_out) const;

  std::shared_ptr<const Graph> graph_;
  const Settings& settings_;
  const std::vector<std::int32_t>* labels_;
  const std::vector<std::int32_t>* posts_;
  const std::vector<std::string>* descriptions_;
  Lie lie_ = Lie::none;
  double drift_ = 0;  // the share of the graph's follows that churn has ended so far
  mutable std::map<unsigned, std::vector<AccountKey>> directories_;
  std::vector<AccountKey> short_list_;
  std::map<std::tuple<AccountKey, Direction, unsigned>, std::vector<AccountKey>> long_lists_;
};

}  // namespace saunter::simulated
