#include "results/render/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/render/markup.hpp"

namespace saunter {
namespace {

constexpr double plot_width = 480;
constexpr double panel_height = 240;
constexpr double text_row_height = 18;

// Near enough for a sans-serif font at 13 pixels.
double label_width(std::string_view text) { return 6.9 * static_cast<double>(character_count(text)); }

bool is_level_line(const Series& series) { return series.shape == Series::Shape::reference && series.y.size() == 1; }

PlotScale x_scale_of(const Plot& plot) {
  std::vector<double> values;
  for (const Series& series : plot.series) {
    if (!is_level_line(series)) values.insert(values.end(), series.x.begin(), series.x.end());
  }
  return {plot.x, values, false};
}

PlotScale y_scale_of(const Plot& plot) {
  std::vector<double> values;
  for (const Series& series : plot.series) {
    values.insert(values.end(), series.y.begin(), series.y.end());
    values.insert(values.end(), series.high.begin(), series.high.end());
    // A band that nears zero would stretch a log axis without end.
    if (!plot.y.log) values.insert(values.end(), series.low.begin(), series.low.end());
  }
  return {plot.y, values, true};
}

class PlotPainter {
 public:
  explicit PlotPainter(const Plot& plot) : plot_(plot), x_(x_scale_of(plot)), y_(y_scale_of(plot)) {
    for (const Tick& tick : y_.ticks()) left_ = std::max(left_, 32 + label_width(tick.label));
    width_ = plot_width - left_ - 22;
  }

  std::string paint() {
    paint_title();
    paint_legend();
    paint_axes();
    // An inner <svg> clips to the panel without an id, which would clash among the plots of a page.
    svg_ += fmt::format(R"(<svg x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{3}" viewBox="-3 -3 {2:.1f} {3}" )"
                        R"(fill="none" stroke-linejoin="round">)",
                        left_ - 3, top_ - 3, width_ + 6, panel_height + 6);
    for (std::size_t i = 0; i < plot_.series.size(); ++i) paint_band(i);
    for (std::size_t i = 0; i < plot_.series.size(); ++i) paint_series(i);
    const std::string description = plot_.title.empty() ? plot_.y.label + " against " + plot_.x.label : plot_.title;
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                       R"(role="img" aria-label="{2}" font-family="Helvetica,Arial,sans-serif" font-size="13" )"
                       R"(fill="#222"><rect width="{0}" height="{1}" fill="#fff"/>{3}</svg></svg>)"
                       "\n",
                       plot_width, top_ + panel_height + 46, escaped(description), svg_);
  }

 private:
  double x_at(double value) const { return std::clamp(x_.position(value), -100.0, 100.0) * width_; }
  double y_at(double value) const {
    return (1 - (y_.can_show(value) ? std::clamp(y_.position(value), -100.0, 100.0) : 0)) * panel_height;
  }

  std::string_view colour_of(std::size_t index) const {
    const Series& series = plot_.series[index];
    if (!series.colour && series.shape == Series::Shape::reference) return "#555";
    if (!series.colour && series.shape == Series::Shape::faint) return "#a8a8a8";
    return plot_colours[series.colour.value_or(index) % plot_colours.size()];
  }

  std::string stroke_of(std::size_t index) const {
    const Series& series = plot_.series[index];
    const bool faint = series.shape == Series::Shape::faint;
    const bool reference = series.shape == Series::Shape::reference;
    const bool dashed = reference || (!faint && series.colour.value_or(index) >= plot_colours.size());
    return fmt::format(R"(stroke="{}" stroke-width="{}"{})", colour_of(index), faint || reference ? 1.1 : 1.9,
                       dashed ? R"( stroke-dasharray="5 3")" : "");
  }

  void paint_text(double x, double y, std::string_view text, std::string_view attributes) {
    svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, escaped(text));
  }

  void paint_dot(double x, double y, std::size_t index) {
    svg_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.6" fill="{}"/>)", x, y, colour_of(index));
  }

  void paint_title() {
    if (plot_.title.empty()) return;
    const double size = std::min(14.0, 12.5 * (plot_width - 16) / label_width(plot_.title));
    paint_text(8, top_ + 8, plot_.title, fmt::format(R"(font-size="{:.1f}" font-weight="bold")", size));
    top_ += text_row_height + 4;
  }

  void paint_legend() {
    double x = left_;
    for (std::size_t i = 0; i < plot_.series.size(); ++i) {
      const Series& series = plot_.series[i];
      if (series.name.empty()) continue;
      const double width = 24 + label_width(series.name);
      if (x > left_ && x + width > plot_width) {
        x = left_;
        top_ += text_row_height;
      }
      if (series.shape == Series::Shape::dots) {
        paint_dot(x + 10, top_ + 2, i);
      } else {
        svg_ += fmt::format(R"(<path d="M{:.1f} {}h19" {}/>)", x, top_ + 2, stroke_of(i));
      }
      paint_text(x + 24, top_ + 6, series.name, R"(text-anchor="start")");
      x += width + 10;
    }
    if (x > left_) top_ += text_row_height + 2;
  }

  void paint_axes() {
    const double bottom = top_ + panel_height;
    std::string grid;
    std::string frame = fmt::format("M{:.1f} {}V{}h{:.1f}", left_, top_, bottom, width_);
    for (const Tick& tick : x_.ticks()) {
      const double x = left_ + x_at(tick.value);
      grid += fmt::format("M{:.1f} {}V{}", x, top_, bottom);
      frame += fmt::format("M{:.1f} {}v4", x, bottom);
      paint_text(x, bottom + 18, tick.label, R"(text-anchor="middle")");
    }
    for (const Tick& tick : y_.ticks()) {
      const double y = top_ + y_at(tick.value);
      grid += fmt::format("M{:.1f} {:.1f}h{:.1f}", left_, y, width_);
      frame += fmt::format("M{:.1f} {:.1f}h-4", left_, y);
      paint_text(left_ - 7, y + 4.5, tick.label, R"(text-anchor="end")");
    }
    svg_ += fmt::format(R"(<path d="{}" stroke="#e8e8e8"/><path d="{}" fill="none" stroke="#444"/>)", grid, frame);
    paint_text(left_ + width_ / 2, bottom + 38, plot_.x.label, R"(text-anchor="middle")");
    paint_text(-top_ - panel_height / 2, 15, plot_.y.label, R"svg(text-anchor="middle" transform="rotate(-90)")svg");
  }

  // The corners of the line through the points from `first` up to `end`.
  std::vector<std::string> corners(const Series& series, const std::vector<double>& y, std::size_t first,
                                   std::size_t end) const {
    std::vector<std::string> points;
    const auto add = [&](double at, double value) {
      std::string point = fmt::format("{:.1f},{:.1f} ", x_at(at), y_at(value));
      if (points.empty() || points.back() != point) points.push_back(std::move(point));
    };
    for (std::size_t i = first; i < end; ++i) {
      if (series.shape == Series::Shape::steps && i > first) add(series.x[i], y[i - 1]);
      add(series.x[i], y[i]);
    }
    return points;
  }

  // Calls `paint(first, end)` for each unbroken run of points.
  template <class Shown, class Paint>
  void each_run(const Series& series, std::size_t points, Shown shown, Paint paint) {
    points = std::min(points, series.x.size());
    for (std::size_t first = 0; first < points; ++first) {
      std::size_t end = first;
      while (end < points && x_.can_show(series.x[end]) && shown(end)) ++end;
      if (end > first) paint(first, end);
      first = end;
    }
  }

  void paint_band(std::size_t index) {
    const Series& series = plot_.series[index];
    const auto shown = [&](std::size_t i) { return std::isfinite(series.low[i]) && y_.can_show(series.high[i]); };
    each_run(series, std::min(series.low.size(), series.high.size()), shown, [&](std::size_t first, std::size_t end) {
      std::string outline;
      for (const std::string& point : corners(series, series.high, first, end)) outline += point;
      const auto lower = corners(series, series.low, first, end);
      for (std::size_t i = lower.size(); i-- > 0;) outline += lower[i];
      svg_ += fmt::format(R"(<polygon points="{}" fill="{}" fill-opacity="0.17"/>)", outline, colour_of(index));
    });
  }

  void paint_series(std::size_t index) {
    const Series& series = plot_.series[index];
    if (is_level_line(series)) {
      if (!y_.can_show(series.y[0])) return;
      svg_ += fmt::format(R"(<path d="M0 {:.1f}h{:.1f}" {}/>)", y_at(series.y[0]), width_, stroke_of(index));
      return;
    }
    const bool dots_only = series.shape == Series::Shape::dots;
    const auto shown = [&](std::size_t i) { return y_.can_show(series.y[i]); };
    each_run(series, series.y.size(), shown, [&](std::size_t first, std::size_t end) {
      if (dots_only || series.shape == Series::Shape::marked_line || end == first + 1) {
        for (std::size_t i = first; i < end; ++i) paint_dot(x_at(series.x[i]), y_at(series.y[i]), index);
      }
      if (dots_only) return;
      std::string line;
      for (const std::string& point : corners(series, series.y, first, end)) line += point;
      svg_ += fmt::format(R"(<polyline points="{}" {}/>)", line, stroke_of(index));
    });
  }

  const Plot& plot_;
  PlotScale x_;
  PlotScale y_;
  double left_ = 52;
  double top_ = 12;
  double width_ = 0;
  std::string svg_;
};

}  // namespace

std::string plot_svg(const Plot& plot) { return PlotPainter{plot}.paint(); }

}  // namespace saunter
