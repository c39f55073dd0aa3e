#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "adapters/reading.hpp"

namespace saunter {

// Finds the top of an id space by bisection, one request a step, with its state in the question's cursor. It ends
// with a bound that is at most a 4096th too high: draws stay uniform, and a large network saves a dozen requests.
// The bound rests on one empty reply, so that is asked for again, after one that cannot be empty.
class ExtentSearch {
 public:
  explicit ExtentSearch(std::string_view cursor);

  // The position to ask about: is there anybody at or above it?
  std::uint64_t position() const;
  // `found` is the position of such an account, or 0 where there is one and the reply does not tell where.
  Outcome step(std::optional<std::uint64_t> found) const;

  static constexpr std::uint32_t usual_requests = 19;

 private:
  enum class Stage : std::uint8_t { bisecting, witnessing, confirming };

  Stage stage_ = Stage::bisecting;
  std::uint64_t low_ = 0;             // the top is at least this
  std::uint64_t high_ = 1ULL << 36U;  // and below this
};

}  // namespace saunter
