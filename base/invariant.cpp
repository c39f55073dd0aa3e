#include "base/invariant.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace saunter {

void fail_invariant(const char* claim, std::source_location where) {
  throw std::logic_error(fmt::format("a fault in saunter: it should hold that {} ({})", claim, where.function_name()));
}

}  // namespace saunter
