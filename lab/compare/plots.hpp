#pragma once

#include "lab/compare/outcome.hpp"
#include "results/render/document.hpp"
#include "results/render/plot.hpp"

namespace saunter::comparison {

inline constexpr std::string_view how_to_read_plots =
    "In the plots a line is the mean over the runs, and its band holds nine runs in ten. The band of an error is the "
    "95% interval of its root mean square. A line ends where the shortest of its runs does.";

// One metric of every method, against `curve.along`.
Plot curve_plot(const Outcome& outcome, const Point& curve);
// One metric at the end of the runs, against the swept parameter. Methods without it are level lines.
Plot sweep_plot(const Outcome& outcome, Metric metric);
// The tables, and every plot that the study has data for.
Document comparison_page(const Outcome& outcome);

}  // namespace saunter::comparison
