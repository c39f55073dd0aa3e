#include "adapters/client/text.hpp"

#include <algorithm>

#include "sampling/ascii.hpp"

namespace saunter {

std::string_view without_margins(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; at < text.size();) {
    const auto end = std::min(text.find_first_of(separators, at), text.size());
    if (end > at) pieces.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  return pieces;
}

bool is_all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

bool is_word(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           others.find(c) != std::string_view::npos;
  });
}

bool mentions(std::string_view text, std::string_view lower_case_phrase) {
  return ascii_lower(text).find(lower_case_phrase) != std::string::npos;
}

std::string excerpt_of(std::string_view text) {
  constexpr std::size_t longest = 200;
  const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
  std::string line;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool inside_character = (byte(at) & 0xC0U) == 0x80 && at < longest + 4;
    if (at >= longest && !inside_character) return line + "...";
    const bool high_control = byte(at) == 0xC2 && byte(at + 1) < 0xA0;  // U+0080 to U+009F, which terminals obey too
    line += byte(at) < 0x20 || byte(at) == 0x7F || high_control ? ' ' : text[at];
    if (high_control) ++at;
  }
  return line;
}

}  // namespace saunter
