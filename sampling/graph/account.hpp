#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace saunter {

// Our own dense number for an account, from 0. Keys are handed out in the order that replies arrive, so nothing
// that a walk decides may depend on their values or their order.
enum class AccountKey : std::uint32_t {};

inline constexpr AccountKey no_account{0xFFFF'FFFF};
constexpr std::size_t index_of(AccountKey key) { return static_cast<std::size_t>(key); }
constexpr AccountKey key_at(std::size_t index) { return static_cast<AccountKey>(index); }

enum class Direction : std::uint8_t { followers = 0, following = 1 };

// Whether an account can be visited, or why not. Databases hold these numbers.
enum class AccountState : std::uint8_t {
  ok = 0,
  hidden_lists = 1,  // private or protected
  suspended = 2,
  deactivated = 3,
  missing = 4,
  too_large = 5,    // its degree is above walk.max_degree
  truncated = 6,    // the server ended a list far short of its count
  incomplete = 7,   // paging broke down
  unreachable = 8,  // kept failing while other accounts answered
  outside = 9,      // not of the population: an organisation, another server's account
  opted_out = 10,
  excluded = 11,
  forgotten = 12,
};

inline constexpr std::array<std::string_view, 13> account_state_names{
    "ok",         "private",     "suspended", "deactivated", "missing",  "too_large", "truncated",
    "incomplete", "unreachable", "outside",   "opted_out",   "excluded", "forgotten"};

constexpr std::string_view name_of(AccountState state) { return account_state_names[static_cast<std::size_t>(state)]; }

// Of such an account only a keyed hash is stored, and it appears in no public table.
constexpr bool is_anonymous(AccountState state) { return state >= AccountState::opted_out; }

// Whether an account in this state belongs to the population, provided that its counts are known.
constexpr bool is_member(AccountState state) {
  return state <= AccountState::hidden_lists || (state >= AccountState::too_large && state < AccountState::outside);
}

}  // namespace saunter
