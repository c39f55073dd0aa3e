#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace saunter {

struct Axis {
  std::string label;
  bool log = false;
  bool percent = false;       // 0.25 reads 25%
  std::optional<double> min;  // default: from the data
  std::optional<double> max;
};

struct Tick {
  double value = 0;
  std::string label;
};

// An axis fitted to its data.
class PlotScale {
 public:
  // With `round_ends`, an end that the axis leaves open moves out to a round number.
  PlotScale(const Axis& axis, std::span<const double> values, bool round_ends);

  bool can_show(double value) const;
  // 0 at the low end and 1 at the high end.
  double position(double value) const;
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  void fit_linear(const Axis& axis, bool round_ends);
  void fit_log(const Axis& axis, bool round_ends);

  bool log_;
  double low_ = 0;
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace saunter
