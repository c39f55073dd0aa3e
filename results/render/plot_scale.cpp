#include "results/render/plot_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/units.hpp"

namespace saunter {
namespace {

constexpr double tick_slack = 1e-9;

// 1, 2 or 5 times a power of ten.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - tick_slack)) return factor * power;
  }
  return 10 * power;
}

// With as many digits as ticks `step` apart need, on an axis that reaches `largest`.
std::string tick_label(double value, double step, double largest, bool percent) {
  if (percent) return tick_label(100 * value, 100 * step, 100 * largest, false) + "%";
  if (value == 0) return "0";
  if (largest >= 1e15) return fmt::format("{:g}", value);
  if (largest >= 1e6 && step >= 1e5) return fmt::format("{:g}M", value / 1e6);
  if (largest >= 1e5 && step >= 1e3) return fmt::format("{:g}k", value / 1e3);
  if (step >= 1 - tick_slack) return count_text(std::llround(value));
  return fmt::format("{:.{}f}", value, static_cast<int>(std::ceil(-std::log10(step) - tick_slack)));
}

std::string power_of_ten_label(int exponent) {
  static constexpr std::array<std::string_view, 10> raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string label = exponent < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(exponent))) label += raised[static_cast<std::size_t>(digit - '0')];
  return label;
}

}  // namespace

PlotScale::PlotScale(const Axis& axis, std::span<const double> values, bool round_ends) : log_(axis.log) {
  low_ = std::numeric_limits<double>::infinity();
  high_ = -low_;
  for (const double value : values) {
    if (!can_show(value)) continue;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }
  if (low_ > high_) low_ = high_ = 1;
  if (axis.min && can_show(*axis.min)) low_ = *axis.min;
  if (axis.max && can_show(*axis.max)) high_ = *axis.max;
  if (high_ - low_ <= tick_slack * std::abs(low_)) {
    const double margin = low_ == 0 ? 1 : std::abs(low_) / 2;
    high_ = low_ + margin;
    if (!axis.min) low_ -= margin;
  }
  if (log_ && high_ / low_ >= 4) {
    fit_log(axis, round_ends);
  } else {
    fit_linear(axis, round_ends && !log_);
  }
}

void PlotScale::fit_linear(const Axis& axis, bool round_ends) {
  const double step = round_step((high_ - low_) / 6);
  if (round_ends && !axis.min) low_ = std::floor(low_ / step + tick_slack) * step;
  if (round_ends && !axis.max) high_ = std::ceil(high_ / step - tick_slack) * step;
  const double largest = std::max(std::abs(low_), std::abs(high_));
  const auto last = std::llround(std::floor(high_ / step + tick_slack));
  for (auto n = std::llround(std::ceil(low_ / step - tick_slack)); n <= last; ++n) {
    const double value = static_cast<double>(n) * step;
    ticks_.push_back({value, tick_label(value, step, largest, axis.percent)});
  }
}

void PlotScale::fit_log(const Axis& axis, bool round_ends) {
  if (round_ends && !axis.min) low_ /= 1.15;
  if (round_ends && !axis.max) high_ *= 1.15;
  const double decades = std::log10(high_ / low_);
  const int stride = static_cast<int>(std::ceil(decades / 7));
  const bool as_powers = decades > 2.5 && (high_ >= 1e9 || low_ < 2e-5 || (low_ < 2e-4 && !axis.percent));
  const auto last = static_cast<int>(std::ceil(std::log10(high_)));
  for (auto exponent = static_cast<int>(std::floor(std::log10(low_))); exponent <= last; ++exponent) {
    if (exponent % stride != 0) continue;
    const double power = std::pow(10, exponent);
    for (const double factor : {1, 2, 5}) {
      const double value = factor * power;
      if ((factor > 1 && decades > 2.5) || position(value) < -tick_slack || position(value) > 1 + tick_slack) continue;
      ticks_.push_back(
          {value, as_powers ? power_of_ten_label(exponent) : tick_label(value, power, value, axis.percent)});
    }
  }
}

bool PlotScale::can_show(double value) const { return std::isfinite(value) && (!log_ || value > 0); }

double PlotScale::position(double value) const {
  return log_ ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_);
}

}  // namespace saunter
