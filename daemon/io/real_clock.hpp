#pragma once

#include <chrono>

#include "daemon/io/world.hpp"

namespace saunter {

inline Now real_now() {
  return {std::chrono::floor<Duration>(std::chrono::steady_clock::now()),
          std::chrono::floor<Duration>(std::chrono::system_clock::now())};
}

}  // namespace saunter
