#pragma once

#include <stdexcept>

namespace saunter {

// Wrong usage, config or input file: exit status 2. The message names the cause, its place and the likely fix.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A person must act (token, credit, disk), after which the crawl can resume: exit status 3.
struct NeedsPerson : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace saunter
