#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/units.hpp"
#include "sampling/graph/account_record.hpp"

namespace saunter {

struct Profiles {
  // One for each account, handle or position, in the question's order. Where the reply had none, its state says why.
  std::vector<AccountRecord> accounts;
  // Where `costs.profile_carries_lists`: the one account's whole lists.
  std::vector<AccountRecord> followers;
  std::vector<AccountRecord> following;
};

struct Page {
  std::vector<AccountRecord> accounts;
  std::uint32_t omitted = 0;        // entries left out of `accounts` as outside the population
  std::optional<std::string> next;  // the next page's cursor, which is stored and so holds no secret
};

struct RegisterPage {
  std::vector<AccountRecord> accounts;
  std::uint64_t positions = 0;  // how many of those asked for it covers, from the first; at least 1
  bool is_blank = false;        // the reply showed nothing at all from there on
};

struct TopPosition {
  std::uint64_t position = 0;  // at or a little above the highest of the id space
};

struct Done {};

using Answer = std::variant<Profiles, Page, RegisterPage, TopPosition, Done>;

// The question takes another request: ask again with this cursor.
struct Continued {
  std::string cursor;
};

// This account's lists cannot be read.
struct Unlistable {
  AccountState state = AccountState::missing;
};

// The server no longer takes the cursor.
struct CursorExpired {};

// A passing fault. The crawl backs off and asks again.
struct Fault {
  std::string reason;
  std::optional<Page> sound_part;  // where only some of a page's entries failed
};

// A limit was hit. All requests that share a bucket with this one wait for `wait`, or else for a time that starts at
// `back_off_from` and doubles while it keeps happening.
struct Limited {
  std::string reason;
  std::optional<Duration> wait;
  Duration back_off_from = std::chrono::seconds{60};
  bool risks_a_ban = false;  // for going on after a few of these
};

// The adapter has learnt something (a redirect, an expired login, a smaller page or batch): ask again at once.
// The crawl reads `traits` anew, and treats a run of these as a fault.
struct AskAgain {};

// Going on is useless. The reason is shown to the user, and says what to do.
struct Stop {
  std::string reason;
  bool needs_person = true;  // token, credit, permission; false where our request or the address is wrong
  bool may_pass = false;     // it may be a proxy's mishap, so it counts only if it lasts
};

using Outcome = std::variant<Answer, Continued, Unlistable, CursorExpired, Fault, Limited, AskAgain, Stop>;

// What the server says of a bucket. Times are by the server's clock.
struct QuotaReport {
  std::size_t bucket = 0;  // an index into `Traits::buckets`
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
