#pragma once

#include <string>

#include "base/errors.hpp"

namespace saunter {

// The message of the UsageError that `act` throws.
template <class Act>
std::string refusal_of(Act act) {
  try {
    act();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace saunter
