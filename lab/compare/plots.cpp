#include "lab/compare/plots.hpp"

#include <algorithm>
#include <set>

#include "lab/compare/tables.hpp"

namespace saunter::comparison {
namespace {

using MetricKind = MetricInfo::Kind;

bool is_yes_or_no(Metric metric) {
  return metric >= Metric::covered && metric <= Metric::covered_if_converged && metric != Metric::interval_width;
}

void add_spread(Series& series, double at, Metric metric, const Spread& spread) {
  series.x.push_back(at);
  if (info_of(metric).kind == MetricKind::error) {
    const double margin = std::exp(1.96 / std::sqrt(2.0 * static_cast<double>(spread.runs)));
    series.y.push_back(spread.rms);
    series.low.push_back(spread.rms / margin);
    series.high.push_back(spread.rms * margin);
    return;
  }
  series.y.push_back(spread.mean);
  if (is_yes_or_no(metric)) return;
  series.low.push_back(spread.low);
  series.high.push_back(spread.high);
}

Axis metric_axis(const Outcome& outcome, const Point& curve) {
  const MetricInfo& info = info_of(curve.metric);
  Axis axis{.label = std::string{info.label},
            .log = info.kind == MetricKind::count || info.kind == MetricKind::error,
            .percent = info.kind == MetricKind::share || info.kind == MetricKind::error};
  if (curve.metric == Metric::categories) axis.label += " of " + outcome.attributes[curve.attribute];
  if (info.kind == MetricKind::share) axis.min = 0;
  if (curve.along == Along::followers) axis.min = 0.5 / outcome.population;
  return axis;
}

void add_truth(const Outcome& outcome, const Point& curve, Plot& plot) {
  Series truth{.name = "truth", .shape = Series::Shape::reference};
  for (const Measurement& known : outcome.truths) {
    if (known.point.metric != curve.metric) continue;
    truth.x.push_back(known.point.at);
    truth.y.push_back(known.value);
  }
  if (info_of(curve.metric).kind == MetricKind::ratio) truth.x = truth.y = {1};
  if (!truth.y.empty()) plot.series.push_back(std::move(truth));
}

// The curves that some method has at least two points of, by what they are measured against.
std::map<Along, std::set<Point>> curves_of(const Outcome& outcome) {
  std::map<Along, std::set<Point>> curves;
  for (const Standing& standing : outcome.standings) {
    Point previous;
    for (const auto& [point, spread] : standing.spreads) {
      if (spread.runs == 0) continue;
      const Point curve{point.metric, point.attribute, point.along};
      if (point.along != Along::end && curve == previous) curves[point.along].insert(curve);
      previous = curve;
    }
  }
  return curves;
}

bool is_worth_a_plot(const Point& curve) {
  if (curve.metric == Metric::approximate || curve.metric == Metric::covered_if_converged) return false;
  if (curve.metric > Metric::money) return true;
  return curve.metric == (curve.along == Along::steps ? Metric::queries : Metric::steps);
}

}  // namespace

Plot curve_plot(const Outcome& outcome, const Point& curve) {
  Plot plot{.x = {.label = std::string{info_of(curve.along).label}, .log = curve.along != Along::assortativity},
            .y = metric_axis(outcome, curve)};
  for (std::size_t index = 0; index < outcome.standings.size(); ++index) {
    const Standing& standing = outcome.standings[index];
    Series series{.name = standing.contender.name, .colour = index};
    for (const auto& [point, spread] : standing.spreads) {
      if (Point{point.metric, point.attribute, point.along} == curve)
        add_spread(series, point.at, point.metric, spread);
    }
    if (!series.x.empty()) plot.series.push_back(std::move(series));
  }
  add_truth(outcome, curve, plot);
  return plot;
}

Plot sweep_plot(const Outcome& outcome, Metric metric) {
  const std::string& parameter = outcome.study.swept_parameter;
  Plot plot{.x = {.label = parameter == "beta"  ? "β"
                           : parameter == "phi" ? "φ"
                                                : parameter},
            .y = metric_axis(outcome, {metric})};
  plot.y.log = false;
  for (const Standing& standing : outcome.standings) {
    const Contender& contender = standing.contender;
    if (plot.series.empty() || plot.series.back().name != contender.family) {
      plot.series.push_back({.name = contender.family,
                             .shape = contender.swept ? Series::Shape::marked_line : Series::Shape::reference,
                             .colour = plot.series.size()});
    }
    Series& series = plot.series.back();
    add_spread(series, contender.swept.value_or(0), metric, standing.at_end(metric));
    if (!contender.swept) series.low = series.high = {};
  }
  add_truth(outcome, {metric}, plot);
  return plot;
}

Document comparison_page(const Outcome& outcome) {
  Document page{"Sampling methods on " + outcome.study.graph, summary_blocks(outcome)};
  auto& blocks = page.blocks;
  blocks.emplace_back(Paragraph{std::string{how_to_read_plots}});
  if (!outcome.study.swept_parameter.empty()) {
    blocks.emplace_back(Heading{"Against " + outcome.study.swept_parameter});
    for (const Metric metric :
         {Metric::followers_error, Metric::stay_share, Metric::unique_accounts, Metric::l1_distance,
          Metric::degree_of_visits, outcome.study.budget.steps ? Metric::queries : Metric::steps}) {
      blocks.emplace_back(Figure{plot_svg(sweep_plot(outcome, metric))});
    }
  }
  for (const auto& [along, curves] : curves_of(outcome)) {
    const std::string name{info_of(along).name};
    blocks.emplace_back(Heading{along < Along::followers ? "Against " + name : "Distribution of " + name});
    std::vector<Point> errors_first(curves.begin(), curves.end());
    std::ranges::stable_partition(errors_first,
                                  [](const Point& curve) { return curve.metric >= Metric::followers_error; });
    for (const Point& curve : errors_first) {
      if (is_worth_a_plot(curve)) blocks.emplace_back(Figure{plot_svg(curve_plot(outcome, curve))});
    }
  }
  return page;
}

}  // namespace saunter::comparison
