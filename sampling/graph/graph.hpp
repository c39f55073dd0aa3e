#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/large_vector.hpp"
#include "sampling/graph/account.hpp"

namespace saunter {

struct Follow {
  AccountKey source;
  AccountKey target;
};

// A whole network whose truth is known: what the mock serves and `compare` walks.
class Graph {
 public:
  // `ids` ascend, and an account's key is its index among them. Repeats and self-follows are dropped. With `mutual`,
  // each follow is also returned.
  Graph(std::vector<std::uint64_t> ids, std::vector<Follow> follows, bool mutual);

  std::size_t size() const { return ids_.size(); }
  std::uint64_t id(AccountKey account) const { return ids_[index_of(account)]; }
  std::optional<AccountKey> find(std::uint64_t id) const;

  // Followers, then following; each ascends.
  std::span<const AccountKey> slots(AccountKey account) const { return run(2 * index_of(account), 2); }
  std::span<const AccountKey> list(AccountKey account, Direction direction) const {
    return run(2 * index_of(account) + static_cast<std::size_t>(direction), 1);
  }

  // The count that the profile states: the list's length, unless `count_errors` says otherwise.
  std::uint32_t stated(AccountKey account, Direction direction) const;
  AccountState state(AccountKey account) const { return states.empty() ? AccountState::ok : states[index_of(account)]; }
  // Suspended, deactivated and missing accounts are counted by their neighbours, but are on no list.
  bool is_listed(AccountKey account) const {
    return state(account) < AccountState::suspended || state(account) > AccountState::missing;
  }

  // Each is empty, or has a value for every account.
  std::vector<AccountState> states;        // ok, hidden_lists, suspended, deactivated, missing or opted_out
  std::vector<std::int32_t> count_errors;  // stated minus true: two for each account, followers first
  std::map<std::string, std::vector<std::int32_t>, std::less<>> attributes;  // such as "label"
  std::map<std::string, std::vector<std::string>, std::less<>> texts;        // such as "description"

 private:
  std::span<const AccountKey> run(std::size_t first, std::size_t lists) const {
    return {slots_.data() + offsets_[first], slots_.data() + offsets_[first + lists]};
  }

  std::vector<std::uint64_t> ids_;
  LargeVector<std::uint32_t> offsets_;
  LargeVector<AccountKey> slots_;
};

}  // namespace saunter
