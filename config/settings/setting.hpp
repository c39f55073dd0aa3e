#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"

namespace saunter {

// One value of a config or of --set. Each reading throws UsageError, with the place, the key and the likely fix,
// if the value is of another type or out of range.
struct Setting {
  enum class Type : std::uint8_t { text, whole, number, truth, time, list, other };

  std::string key;     // "walk.seeds"
  std::string origin;  // "crawl.toml:4" or "--set walk.seeds"
  Type type = Type::other;
  std::string value;                // in text; a time as RFC 3339
  std::vector<Setting> items;       // of a list
  std::optional<std::string> bare;  // what --set gave, where it was not in TOML's quotes or brackets
  std::filesystem::path folder;     // what a path is relative to

  std::string text() const;
  std::filesystem::path path() const;
  bool truth() const;
  std::uint64_t whole(std::uint64_t least, std::uint64_t most) const;
  // Also in quotes, since TOML's own numbers end at 2^63.
  std::uint64_t large_whole() const;
  double number(double least, double most) const;
  // 0.05 or "5%".
  double share(double least, double most) const;
  Money money(double least) const;
  // A date means its first moment in UTC.
  WallTime time() const;
  // The index of the value among `choices`.
  std::size_t choice(std::span<const std::string_view> choices) const;
  // A bare value is split at its commas.
  std::vector<Setting> list() const;

  // "crawl.toml:4: KEY must be `wanted`, found VALUE; `fix`"
  [[noreturn]] void reject(std::string_view wanted, std::string_view fix = {}) const;
  [[noreturn]] void fail(std::string_view cause) const;
};

struct Settings {
  std::map<std::string, Setting> values;
  std::map<std::string, std::string> sections;  // each with its origin
};

// Reads a TOML text and then the overrides (KEY=VALUE), with no regard to which keys exist.
Settings parse_settings(const std::filesystem::path& file, std::string_view text,
                        std::span<const std::string> overrides);

// A value as --set gives it: TOML, or else the text itself. `setting` gives the key, origin and folder.
Setting parse_bare_value(const std::string& text, Setting setting);

}  // namespace saunter
