#include "base/units.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace saunter {
namespace {

template <class Number>
std::optional<Number> parse_all(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Duration> parse_zone(std::string_view zone) {
  if (zone == "Z" || zone == "z") return Duration{0};
  if (zone.size() != 6 || (zone[0] != '+' && zone[0] != '-') || zone[3] != ':') return std::nullopt;
  const auto hours = parse_all<unsigned>(zone.substr(1, 2));
  const auto minutes = parse_all<unsigned>(zone.substr(4, 2));
  if (!hours || !minutes) return std::nullopt;
  return (std::chrono::hours{*hours} + std::chrono::minutes{*minutes}) * (zone[0] == '-' ? -1 : 1);
}

}  // namespace

Money Money::from_dollars(double dollars) { return {std::llround(dollars * 1e6)}; }

std::string money_text(Money money) {
  int decimals = 6;
  for (std::int64_t rest = money.micros; decimals > 2 && rest % 10 == 0; rest /= 10) --decimals;
  return fmt::format("${:.{}f}", money.dollars(), decimals);
}

std::string duration_text(Duration span) {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(span).count();
  if (seconds < 60) return fmt::format("{} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  if (seconds < 86400) return fmt::format("{} h {} min", seconds / 3600, seconds % 3600 / 60);
  return fmt::format("{} d {} h", seconds / 86400, seconds % 86400 / 3600);
}

std::string iso_text(WallTime time) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(seconds));
}

// fmt 9 groups a negative number as an unsigned one.
std::string count_text(std::int64_t count) {
  const auto bits = static_cast<std::uint64_t>(count);
  return fmt::format("{}{}", count < 0 ? "-" : "", fmt::group_digits(count < 0 ? -bits : bits));
}

// Written out because g++ 12 lacks std::chrono::parse, and this runs for every account of every page.
std::optional<WallTime> parse_iso_time(std::string_view text) {
  using namespace std::chrono;
  const auto field = [&](std::size_t at, std::size_t size) { return parse_all<unsigned>(text.substr(at, size)); };
  if (text.size() < 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto years = field(0, 4), month_number = field(5, 2), day_number = field(8, 2);
  if (!years || !month_number || !day_number) return std::nullopt;
  const year_month_day date{year{static_cast<int>(*years)}, month{*month_number}, day{*day_number}};
  if (!date.ok()) return std::nullopt;
  if (text.size() == 10) return sys_days{date};

  if (text.size() < 20 || text[13] != ':' || text[16] != ':') return std::nullopt;
  const auto hour = field(11, 2), minute = field(14, 2);
  const auto zone_at = text.find_first_of("Zz+-", 19);
  if (!hour || !minute || zone_at == std::string_view::npos) return std::nullopt;
  const auto second = parse_number(text.substr(17, zone_at - 17));
  const auto zone = parse_zone(text.substr(zone_at));
  if (!second || !zone || *hour > 23 || *minute > 59 || *second < 0 || *second >= 61) return std::nullopt;
  return sys_days{date} + hours{*hour} + minutes{*minute} + Duration{std::llround(*second * 1000)} - *zone;
}

std::optional<std::uint64_t> parse_whole(std::string_view text) { return parse_all<std::uint64_t>(text); }

std::optional<double> parse_number(std::string_view text) {
  const auto value = parse_all<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace saunter
