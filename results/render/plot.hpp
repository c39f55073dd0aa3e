#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/render/plot_scale.hpp"

namespace saunter {

// Okabe and Ito's colours, which colour-blind readers can tell apart. Their yellow, faint on white, is darkened.
inline constexpr std::array<std::string_view, 8> plot_colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                                              "#E69F00", "#56B4E9", "#000000", "#999933"};

struct Series {
  enum class Shape : std::uint8_t {
    line,
    marked_line,  // with a dot at each point
    steps,        // each y holds until the next x
    dots,
    reference,  // dashed and grey, for a truth or a limit; a single point gives a level line across the plot
    faint,      // thin and grey, for one of many
  };

  std::string name;  // for the legend; empty to stay out of it
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> low;  // a band: empty, or a value for each x
  std::vector<double> high;
  Shape shape = Shape::line;
  std::optional<std::size_t> colour;  // default: its index among the series. Past the last colour, lines are dashed.
};

// A value that is not finite, or not positive on a log axis, leaves a gap.
struct Plot {
  std::string title;  // may be empty
  Axis x;
  Axis y;
  std::vector<Series> series;
};

// One <svg> element, which serves inside a page and as a file of its own.
std::string plot_svg(const Plot& plot);

}  // namespace saunter
