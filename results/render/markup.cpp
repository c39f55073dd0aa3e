#include "results/render/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace saunter {

void append_escaped(std::string& out, std::string_view text) {
  constexpr std::string_view replacement = "\uFFFD";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '&') {
      out += "&amp;";
    } else if (c == '<') {
      out += "&lt;";
    } else if (c == '>') {
      out += "&gt;";
    } else if (c == '"' || c == '\'' || c == '\t' || c == '\n' || c == '\r') {
      // A parser would turn the blanks into spaces or line feeds.
      out += fmt::format("&#{};", static_cast<int>(c));
    } else if (static_cast<unsigned char>(c) < ' ') {
      out += replacement;
    } else if (c == '\xEF' && (text.substr(i, 3) == "\xEF\xBF\xBE" || text.substr(i, 3) == "\xEF\xBF\xBF")) {
      out += replacement;
      i += 2;
    } else {
      out += c;
    }
  }
}

std::string escaped(std::string_view text) {
  std::string out;
  append_escaped(out, text);
  return out;
}

std::size_t character_count(std::string_view utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace saunter
