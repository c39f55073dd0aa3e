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

  std::string_view name() const { return direction == Direction::followers ? "followers" : "following"; }
};

// Which accounts stand at these positions of the id space, at most `probe_batch`. Answered by Profiles.
struct Probe {
  std::vector<std::uint64_t> positions;
};

struct Extent {};     // where the id space ends; answered by a TopPosition
struct QuotaPoll {};  // the state of the polled buckets; answered by Done
struct LogIn {};      // asked while `Adapter::needs_login`, and also fetches robots.txt; answered by Done

// Something that the crawl asks of a network.
struct Question {
  using Kind = std::variant<LookUp, Resolve, ListPage, Probe, Extent, QuotaPoll, LogIn>;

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
