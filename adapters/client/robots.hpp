#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace saunter {

// What a robots.txt (RFC 9309) says to the agent "saunter".
class RobotRules {
 public:
  explicit RobotRules(std::string_view file);

  // The path includes its query.
  bool allow(std::string_view path) const;
  bool is_empty() const { return rules_.empty(); }

 private:
  struct Rule {
    std::string pattern;
    bool allows = false;
  };

  std::vector<Rule> rules_;  // the one that takes precedence first
};

}  // namespace saunter
