#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace saunter {

constexpr bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

constexpr bool is_all_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Whether it is not empty and has only ASCII letters, digits and the `others`.
constexpr bool is_word(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           others.find(c) != std::string_view::npos;
  });
}

// Only ASCII letters change, as in SQLite's lower().
inline std::string ascii_lower(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace saunter
