#include "adapters/client/text.hpp"

#include "base/ascii.hpp"

namespace saunter {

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
