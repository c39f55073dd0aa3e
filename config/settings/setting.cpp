#include "config/settings/setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "config/files/text_file.hpp"
#include "config/settings/nearest_word.hpp"

namespace saunter {
namespace {

std::string description_of(const Setting& setting) {
  if (setting.type == Setting::Type::list) return "a list";
  if (setting.type == Setting::Type::other) return "a table or a time of day";
  if (setting.type != Setting::Type::text) return setting.value;
  // A token can be pasted into the wrong key.
  return setting.value.size() >= 16 ? "a longer text" : shown(setting.value);
}

bool is_numeric(const Setting& setting) {
  return setting.type == Setting::Type::whole || setting.type == Setting::Type::number;
}

std::string_view fix_for_number(const Setting& setting) {
  return setting.type == Setting::Type::text && parse_number(setting.value) ? "leave out the quotes" : "";
}

}  // namespace

std::string Setting::text() const {
  if (type != Type::text && !bare) reject("text in quotes");
  const std::string_view given = trim_blanks(bare ? *bare : value);
  if (given.empty()) fail("is empty; give it a value or remove it");
  if (std::ranges::any_of(given, [](unsigned char c) { return c < ' ' || c == 0x7F; })) {
    fail("holds a line break or another control character; for a backslash, use 'single quotes'");
  }
  return std::string{given};
}

std::filesystem::path Setting::path() const {
  const std::string given = text();
  const char* home = std::getenv("HOME");
  if (given.starts_with("~/") && home != nullptr) return std::filesystem::path{home} / given.substr(2);
  return folder / given;
}

bool Setting::truth() const {
  if (type != Type::truth) reject("true or false, without quotes");
  return value == "true";
}

std::uint64_t Setting::whole(std::uint64_t least, std::uint64_t most) const {
  auto given = type == Type::whole ? parse_whole(value) : std::nullopt;
  if (const auto real = parse_number(value); type == Type::number && real) {  // 1e6
    // "2.000" may mean two thousand, so a number with a point passes only from a thousand up.
    if (*real >= 1000 && *real < 1e15 && *real == std::floor(*real)) given = static_cast<std::uint64_t>(*real);
  }
  if (!given || *given < least || *given > most) {
    reject(fmt::format("a whole number from {} to {}", least, fmt::group_digits(most)), fix_for_number(*this));
  }
  return *given;
}

std::uint64_t Setting::large_whole() const {
  const auto given = parse_whole(value);
  if (!given) reject("a whole number from 0 up");
  return *given;
}

double Setting::number(double least, double most) const {
  const auto given = is_numeric(*this) ? parse_number(value) : std::nullopt;
  if (!given || *given < least || *given > most) {
    reject(fmt::format("a number from {} to {}", least, most), fix_for_number(*this));
  }
  return *given;
}

double Setting::share(double least, double most) const {
  auto given = is_numeric(*this) ? parse_number(value) : std::nullopt;
  if (type == Type::text && value.ends_with('%')) {
    given = parse_number(trim_blanks(std::string_view{value}.substr(0, value.size() - 1)));
    if (given) *given /= 100;
  }
  if (!given || *given < least || *given > most) {
    reject(fmt::format("a share from {} to {}", least, most), "write five percent as 0.05 or \"5%\"");
  }
  return *given;
}

Money Setting::money(double least) const {
  constexpr double most = 1e9;
  auto given = is_numeric(*this) ? parse_number(value) : std::nullopt;
  if (type == Type::text && value.starts_with('$')) given = parse_number(std::string_view{value}.substr(1));
  if (!given || *given < least || *given > most) {
    reject(least > 0 ? "an amount of dollars above 0, such as 25.50" : "an amount of dollars, such as 0.01",
           fix_for_number(*this));
  }
  return Money::from_dollars(*given);
}

WallTime Setting::time() const {
  const Setting unquoted = type == Type::text ? parse_bare_value(value, {.origin = origin}) : *this;
  const auto given = unquoted.type == Type::time ? parse_iso_time(unquoted.value) : std::nullopt;
  if (!given) reject("a date such as 2030-03-31 or a time with its zone such as 2030-03-31T18:00:00Z");
  return *given;
}

std::size_t Setting::choice(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, type == Type::text ? ascii_lower(trim_blanks(value)) : "");
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  const auto nearest = nearest_word(value, choices);
  reject(fmt::format("one of {}", fmt::join(choices, ", ")),
         nearest ? fmt::format("did you mean \"{}\"?", *nearest) : "");
}

std::vector<Setting> Setting::list() const {
  if (type == Type::list) return items;
  if (!bare) reject("a list", R"(put it in brackets: ["a", "b"])");
  std::vector<Setting> parts;
  for (const std::string_view part : split_at(*bare, ',')) {
    parts.push_back({.key = key, .origin = origin, .type = Type::text, .value = std::string{part}});
  }
  if (bare->ends_with(',')) parts.pop_back();  // as TOML allows
  return parts;
}

void Setting::reject(std::string_view wanted, std::string_view fix) const {
  fail(fmt::format("must be {}, found {}{}{}", wanted, description_of(*this), fix.empty() ? "" : "; ", fix));
}

void Setting::fail(std::string_view cause) const { throw UsageError(fmt::format("{}: {} {}", origin, key, cause)); }

}  // namespace saunter
