#pragma once

#include <cstdint>
#include <vector>

#include "sampling/graph/graph.hpp"

namespace saunter {

// One position of a simulated register that is a log of events, as Bluesky's PLC directory is.
struct LoggedEvent {
  enum class Kind : std::uint8_t { gap, sign_up, junk_sign_up, change };

  Kind kind = Kind::gap;
  AccountKey account = no_account;  // that signed up or changed
};

// The graph's accounts in their order. A fifth of the sign-ups are junk, most of it in bursts; well-connected accounts
// make more changes; and some numbers are skipped, now and then more than a page of them.
std::vector<LoggedEvent> sign_up_log(const Graph& graph, std::uint64_t seed);

}  // namespace saunter
