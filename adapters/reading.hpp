#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/units.hpp"
#include "sampling/graph/account_record.hpp"

namespace saunter {

// look_up, resolve and probe: one record for each subject or position, in the question's order, with a state that says
// why where the reply had none. Where the question takes further requests, only `next` is set.
struct Answer {
  std::vector<AccountRecord> accounts;  // list: the page's entries
  std::uint32_t omitted = 0;            // list: entries left out of `accounts` as outside the population
  std::optional<std::string> next;      // ask again with this cursor, which is stored and so holds no secret
  // look_up, resolve and probe where `costs.profile_carries_lists`: the one account's whole lists.
  std::vector<AccountRecord> followers;
  std::vector<AccountRecord> following;
  std::uint64_t extent = 0;
};

// list: this account's lists cannot be read.
struct Unlistable {
  AccountState state = AccountState::missing;
};

// list: the server no longer takes the cursor.
struct CursorExpired {};

// A passing fault. The crawl backs off and asks again.
struct Fault {
  std::string reason;
};

// A limit was hit. All requests that share a bucket with this one wait for `wait`, or else for a time that starts at
// `back_off_from` and doubles while it keeps happening.
struct Limited {
  std::string reason;
  std::optional<Duration> wait;
  Duration back_off_from = std::chrono::seconds{60};
};

// The adapter has learnt something (a redirect, an expired login, a smaller page or batch): ask again at once.
// The crawl reads `traits` anew, and treats a run of these as a fault.
struct AskAgain {};

// Going on is useless. The reason is shown to the user, and says what to do.
struct Stop {
  std::string reason;
  bool needs_person = true;  // token, credit, permission; false where our request or the address is wrong
};

using Outcome = std::variant<Answer, Unlistable, CursorExpired, Fault, Limited, AskAgain, Stop>;

// What the server says of a bucket. Times are by the server's clock.
struct QuotaReport {
  std::size_t bucket = 0;  // a place in `Traits::buckets`
  std::optional<std::int64_t> limit;
  std::int64_t remaining = 0;
  WallTime resets_at;
};

struct Reading {
  Outcome outcome;
  std::int64_t records = 0;  // accounts in the reply, as the server counts and bills them
  std::vector<QuotaReport> quotas;
  std::optional<std::string> session;  // a new login, to be saved for `AdapterSettings::session`; a secret
};

}  // namespace saunter
