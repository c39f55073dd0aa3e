#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sampling/graph/account.hpp"

namespace saunter {

// An account as the network names it.
struct Subject {
  std::string id;
  std::string handle;
};

// Profiles by id, at most `costs.batch_size`. Answered by Profiles.
struct LookUp {
  std::vector<Subject> accounts;
  bool are_tied = true;  // whether a follow led to them, so that counts of 0 can only mean that they are hidden
};

// Profiles by handle, at most `resolve_batch`. Answered by Profiles.
struct Resolve {
  std::vector<std::string> handles;
};

// One page of one list. Answered by a Page.
struct ListPage {
  Subject owner;
  Direction direction = Direction::followers;
  std::uint32_t limit = 0;  // entries, 1 to `costs.page_size`
  std::int64_t stated = 0;  // the owner's count

  std::string_view name() const { return direction == Direction::followers ? "followers" : "following"; }
};

// Which accounts stand at these positions of the id space, at most `costs.probe_batch`. Answered by Profiles.
struct Probe {
  std::vector<std::uint64_t> positions;
  bool wants_idle = false;  // accounts without follows, which are of no use to a walk
};

// The entries at so many positions of the register. Answered by a RegisterPage.
struct ReadRegister {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// Where the id space ends, or the register. Answered by a TopPosition.
struct Extent {
  bool of_register = false;
};

struct QuotaPoll {};  // the state of the polled buckets; answered by Done
struct LogIn {};      // asked while `Adapter::needs_login`, and also fetches robots.txt; answered by Done

// Something that the crawl asks of a network.
struct Question {
  using Kind = std::variant<LookUp, Resolve, ListPage, Probe, ReadRegister, Extent, QuotaPoll, LogIn>;

  Kind kind;
  std::string cursor;  // from the last Page or Continued; empty at first

  template <class... Kinds>
  bool is() const {
    return (std::holds_alternative<Kinds>(kind) || ...);
  }
  // Null if it is of another kind.
  template <class One>
  const One* as() const {
    return std::get_if<One>(&kind);
  }
};

}  // namespace saunter
