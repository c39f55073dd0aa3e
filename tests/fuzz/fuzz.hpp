#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace saunter {

inline std::string_view fuzz_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// An input can hold several texts, with this character between them.
inline constexpr char part_end = '\f';

inline std::string_view take_part(std::string_view& input) {
  const std::string_view part = input.substr(0, input.find(part_end));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

inline void insist(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "broken rule: %s\n", rule);
  std::abort();
}

}  // namespace saunter
