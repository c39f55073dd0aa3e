#include "adapters/client/robots.hpp"

#include <algorithm>

#include "adapters/escaping.hpp"
#include "base/ascii.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

// A pattern is a prefix in which * stands for any text, and a final $ for the end. The path is decoded.
bool robot_pattern_matches(std::string_view pattern, std::string_view path) {
  const bool anchored = pattern.ends_with('$');
  if (anchored) pattern.remove_suffix(1);
  for (bool is_first = true;; is_first = false) {
    const auto star = pattern.find('*');
    const std::string literal = url_decoded(pattern.substr(0, star));
    const auto at = is_first && !path.starts_with(literal) ? std::string_view::npos : path.find(literal);
    if (at == std::string_view::npos) return false;
    if (star == std::string_view::npos) return !anchored || (is_first ? path == literal : path.ends_with(literal));
    path.remove_prefix(at + literal.size());
    pattern.remove_prefix(star + 1);
  }
}

}  // namespace

RobotRules::RobotRules(std::string_view file) {
  constexpr std::size_t longest_file = 512 * 1024;  // the RFC lets a reader ignore the rest
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  std::vector<Rule> for_all;
  bool named = false, to_us = false, to_all = false, in_rules = false;
  for (auto line : pieces_of(file.substr(0, longest_file), "\r\n")) {
    line = line.substr(0, line.find('#'));
    const auto colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    const auto key = ascii_lower(trim_blanks(line.substr(0, colon)));
    const auto value = trim_blanks(line.substr(colon + 1));
    if (key == "user-agent") {
      if (in_rules) to_us = to_all = in_rules = false;
      if (ascii_lower(value.substr(0, value.find('/'))) == "saunter") named = to_us = true;
      if (value == "*") to_all = true;
    } else if (key == "allow" || key == "disallow") {
      in_rules = true;
      if (!value.empty() && (to_us || to_all))
        (to_us ? rules_ : for_all).push_back({std::string{value}, key == "allow"});
    }
  }
  if (!named) rules_ = std::move(for_all);
  std::ranges::sort(rules_, std::greater{},
                    [](const Rule& rule) { return std::pair{rule.pattern.size(), rule.allows}; });
}

bool RobotRules::allow(std::string_view path) const {
  const std::string plain = url_decoded(path);
  const auto rule =
      std::ranges::find_if(rules_, [&](const Rule& r) { return robot_pattern_matches(r.pattern, plain); });
  return rule == rules_.end() || rule->allows;
}

}  // namespace saunter
