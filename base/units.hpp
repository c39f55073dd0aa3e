#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace saunter {

using Duration = std::chrono::milliseconds;
using WallTime = std::chrono::sys_time<Duration>;
using SteadyTime = std::chrono::time_point<std::chrono::steady_clock, Duration>;

// Whole millionths of a dollar, so that sums are exact.
struct Money {
  std::int64_t micros = 0;

  static Money from_dollars(double dollars);
  double dollars() const { return static_cast<double>(micros) / 1e6; }

  friend auto operator<=>(Money, Money) = default;
  friend Money operator+(Money a, Money b) { return {a.micros + b.micros}; }
  friend Money operator-(Money a, Money b) { return {a.micros - b.micros}; }
  friend Money operator*(Money price, std::int64_t count) { return {price.micros * count}; }
};

std::string money_text(Money money);         // $12.34
std::string duration_text(Duration span);    // 3 d 4 h
std::string iso_text(WallTime time);         // 2027-01-02T09:41:00Z
std::string count_text(std::int64_t count);  // 1,234,567

// A date, or an RFC 3339 time with its zone.
std::optional<WallTime> parse_iso_time(std::string_view text);
// Decimal digits only: no sign, space or overflow.
std::optional<std::uint64_t> parse_whole(std::string_view text);
// A finite decimal number.
std::optional<double> parse_number(std::string_view text);

}  // namespace saunter
