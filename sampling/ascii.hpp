#pragma once

#include <string>
#include <string_view>

namespace saunter {

// Only ASCII letters change, as in SQLite's lower().
inline std::string ascii_lower(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace saunter
