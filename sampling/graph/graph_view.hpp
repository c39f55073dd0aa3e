#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/invariant.hpp"
#include "sampling/graph/account.hpp"

namespace saunter {

struct Profile {
  std::uint32_t degree = 0;               // followers + following as first stated; may be 0, or disagree with the list
  AccountState state = AccountState::ok;  // anything but ok: known to be a dead end without asking for the list
  bool counted = true;                    // a member of the population with known counts, so it can carry weight
};

struct Neighbours {
  std::span<const AccountKey> slots;      // followers, then following, in the server's order, without repeats or self
  std::uint32_t followers = 0;            // how many of the slots are followers
  AccountState state = AccountState::ok;  // anything but ok: it cannot be visited, and there are no slots
};

// An account without slots could never be left, so it counts as a dead end.
inline bool can_stand_on(const Neighbours& list) { return list.state == AccountState::ok && !list.slots.empty(); }

// The positions first, first + stride, and so on, of the register.
struct RegisterBlock {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t stride = 1;

  friend auto operator<=>(const RegisterBlock&, const RegisterBlock&) = default;
};

// How the uniform draws so far came about.
struct DrawTally {
  std::uint64_t positions = 0;  // that they choose from
  std::uint64_t tries = 0;
  std::uint64_t accounts = 0;
};

// The network as far as it is known. Asking for something unknown answers "not yet" and is what gets it fetched, and
// paid for. An answer, once given, never changes, with two exceptions: `set_max_degree`, and `saunter forget`, which
// turns an account into a dead end between runs, even one that has been visited or that a walker stands on.
class GraphView {
 public:
  virtual ~GraphView() = default;

  virtual std::optional<Profile> profile(AccountKey account) = 0;
  // Asks for all of them at once. On true, `out` holds one profile for each account.
  virtual bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) = 0;
  // Also makes the account's own profile known. The slots last until the next `release`.
  virtual std::optional<Neighbours> neighbours(AccountKey account) = 0;
  // The account with this number in an endless sequence of independent uniform draws, with its profile known. It is
  // `counted`, but may be a dead end or have no follows. Asking for one pays for all before it.
  virtual std::optional<AccountKey> draw(std::uint64_t number) = 0;
  virtual DrawTally draw_tally() const { return {}; }

  // How many positions the register has, from 0.
  virtual std::optional<std::uint64_t> register_size() { return std::nullopt; }
  // What stands at these positions, each once, in an order that does not depend on timing. Their profiles may be
  // unknown yet, and may show that they are no accounts.
  virtual std::optional<std::vector<AccountKey>> entries(const RegisterBlock& /*block*/) { return std::nullopt; }
  // Accounts above it are `too_large`. A walk may raise it between rounds.
  virtual void set_max_degree(std::uint32_t /*max_degree*/) { fail_invariant("a view that is walked has a limit"); }
  virtual bool may_have_too_large() const { return true; }

  // Says that no slots handed out so far are still in use, so that their memory can be reused.
  virtual void release() {}
};

}  // namespace saunter
