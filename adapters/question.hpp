#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sampling/graph/account.hpp"

namespace saunter {

// An account as the network names it.
struct Subject {
  std::string id;
  std::string handle;
};

// Something that the crawl asks of a network. Only the members marked with its kind are set.
struct Question {
  enum class Kind : std::uint8_t {
    look_up,  // profiles by id, at most `costs.batch_size`
    resolve,  // profiles by handle (`subjects[i].handle`), at most `resolve_batch`
    list,     // one page of one list
    probe,    // which accounts stand at these positions of the id space, at most `probe_batch`
    extent,   // a position at or a little above the highest of the id space
    quota,    // the state of the polled buckets
    log_in,   // asked, alone, while `Adapter::needs_login`; it also fetches robots.txt
  };

  Kind kind = Kind::look_up;
  std::vector<Subject> subjects;               // look_up, resolve; list: its owner
  Direction direction = Direction::followers;  // list
  std::uint32_t limit = 0;                     // list: entries on this page, 1 to `costs.page_size`
  std::vector<std::uint64_t> positions;        // probe
  std::string cursor;                          // the last answer's `next`; empty at first
};

}  // namespace saunter
