#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace saunter {

// Commands describe their options as data, so that only main.cpp has to compile CLI11.
struct Option {
  enum class Kind : std::uint8_t { optional, required, repeated, flag };

  std::string name;  // "--graph", or "DB" for a positional argument
  std::string help;
  Kind kind = Kind::optional;
};

// What was given, under each option's name. A value of the wrong form throws UsageError.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;

  bool has(const std::string& name) const { return values.contains(name); }
  std::string text(const std::string& name, const std::string& fallback = {}) const;
  std::vector<std::string> all(const std::string& name) const;
  std::optional<std::uint64_t> whole(const std::string& name, std::uint64_t least = 0,
                                     std::uint64_t most = INT64_MAX) const;
  std::optional<double> number(const std::string& name) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  int (*run)(const Arguments&) = nullptr;  // returns the exit status
};

}  // namespace saunter
