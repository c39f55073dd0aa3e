#pragma once

#include <source_location>

namespace saunter {

[[noreturn]] void fail_invariant(const char* claim, std::source_location where = std::source_location::current());

// For our own mistakes, and on in every build: bad input and bad replies are ordinary errors. It throws
// std::logic_error, so that open transactions roll back and nothing wrong is stored.
inline void invariant(bool holds, const char* claim, std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]]
    fail_invariant(claim, where);
}

}  // namespace saunter
