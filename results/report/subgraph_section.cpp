#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "results/plot.hpp"
#include "results/report/sections.hpp"
#include "sampling/metrics.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_nodes_drawn = 320;
constexpr double drawing_size = 480;

struct DrawnNode {
  std::size_t walker = 0;
  std::uint32_t degree = 0;
  double x = 0;
  double y = 0;
};

struct Drawing {
  std::vector<DrawnNode> nodes;
  std::set<std::pair<std::size_t, std::size_t>> edges;
};

// The accounts visited first. Each walker's begin on a spiral arm of their own, which keeps the paths untangled.
Drawing start_of_subgraph(const ReportSource& source) {
  Drawing drawing;
  std::map<AccountKey, std::size_t> places;
  std::vector<std::size_t> found(source.trace.walkers);
  for (std::size_t i = 0; i < source.trace.visits.size() && places.size() < most_nodes_drawn; ++i) {
    const AccountKey account = source.trace.visits[i].account;
    const auto profile = source.graph->profile(account);
    if (!profile || is_anonymous(profile->state) || !places.try_emplace(account, places.size()).second) continue;
    const std::size_t walker = i % source.trace.walkers;
    const auto far = static_cast<double>(++found[walker]);
    const double angle = 6.283 * static_cast<double>(walker) / source.trace.walkers + 0.08 * far;
    drawing.nodes.push_back(
        {walker, profile->degree, 3 * std::sqrt(far) * std::cos(angle), 3 * std::sqrt(far) * std::sin(angle)});
  }
  for (const auto& [account, place] : places) {
    for (const AccountKey other : source.graph->neighbours(account).value_or(Neighbours{}).slots) {
      if (const auto far = places.find(other); far != places.end())
        drawing.edges.insert(std::minmax(place, far->second));
    }
    source.graph->release();
  }
  return drawing;
}

// Fruchterman and Reingold's layout, with a pull to the middle that keeps separate parts in view.
void lay_out(Drawing& drawing) {
  constexpr int rounds = 150;
  std::vector<DrawnNode>& nodes = drawing.nodes;
  const double pull = std::min(1.0, static_cast<double>(nodes.size()) / static_cast<double>(drawing.edges.size() + 1));
  for (int round = 0; round < rounds; ++round) {
    std::vector<DrawnNode> forces(nodes.size());
    const auto push_apart = [&](std::size_t one, std::size_t other, auto strength_at) {
      const double x = nodes[one].x - nodes[other].x;
      const double y = nodes[one].y - nodes[other].y;
      const double strength = strength_at(x * x + y * y);
      forces[one].x += x * strength;
      forces[one].y += y * strength;
      forces[other].x -= x * strength;
      forces[other].y -= y * strength;
    };
    for (std::size_t one = 0; one < nodes.size(); ++one) {
      for (std::size_t other = 0; other < one; ++other)
        push_apart(one, other, [](double square) { return 1 / (square + 0.01); });
    }
    for (const auto& [one, other] : drawing.edges)
      push_apart(one, other, [&](double square) { return -pull * std::sqrt(square); });
    const double longest_move = 3.0 * (rounds - round) / rounds;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const double x = forces[i].x - 0.5 * nodes[i].x;
      const double y = forces[i].y - 0.5 * nodes[i].y;
      const double step = std::min(0.2, longest_move / (std::hypot(x, y) + 1e-9));
      nodes[i].x += x * step;
      nodes[i].y += y * step;
    }
  }
}

void fit_to_frame(std::vector<DrawnNode>& nodes) {
  const auto [left, right] = std::ranges::minmax(nodes, {}, &DrawnNode::x);
  const auto [top, bottom] = std::ranges::minmax(nodes, {}, &DrawnNode::y);
  const double scale = (drawing_size - 24) / std::max({right.x - left.x, bottom.y - top.y, 1.0});
  for (DrawnNode& node : nodes) {
    node.x = drawing_size / 2 + scale * (node.x - (left.x + right.x) / 2);
    node.y = drawing_size / 2 + scale * (node.y - (top.y + bottom.y) / 2);
  }
}

std::string drawing_svg(const Drawing& drawing) {
  std::string svg =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}" role="img" )"
                  R"(aria-label="The visited accounts and the follows among them">)"
                  R"(<path stroke="#777" stroke-width="0.6" stroke-opacity="{1:.2f}" d=")",
                  drawing_size, std::clamp(500.0 / static_cast<double>(drawing.edges.size() + 1), 0.15, 0.8));
  for (const auto& [one, other] : drawing.edges) {
    svg += fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", drawing.nodes[one].x, drawing.nodes[one].y,
                       drawing.nodes[other].x, drawing.nodes[other].y);
  }
  svg += R"("/><g stroke="#fff" stroke-width="0.6">)";
  for (const DrawnNode& node : drawing.nodes) {
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)", node.x, node.y,
                       1.5 + 1.3 * std::log10(1.0 + node.degree), plot_colours[node.walker % plot_colours.size()]);
  }
  return svg + "</g></svg>";
}

Figure assortativity_figure(std::vector<double> values) {
  constexpr std::size_t points = 400;
  std::ranges::sort(values);
  Series series{.shape = Series::Shape::steps};
  // The outer hundredths belong to hubs, and would squeeze the rest into a line.
  for (std::size_t i = points / 100; i < points - points / 100; ++i) {
    series.x.push_back(values[values.size() * i / points]);
    series.y.push_back(static_cast<double>(i + 1) / points);
  }
  return {plot_svg({.x = {.label = "Local assortativity × accounts"},
                    .y = {.label = "Share of accounts at or below", .percent = true, .min = 0, .max = 1},
                    .series = {series}}),
          "Local assortativity within the subgraph, from the 1st to the 99th percentile. Negative values mark accounts "
          "whose neighbours have fewer ties than is usual."};
}

}  // namespace

void add_subgraph(const ReportSource& source, Blocks& blocks) {
  if (!source.with_figures) return;
  Drawing drawing = start_of_subgraph(source);
  if (drawing.edges.empty()) return;
  lay_out(drawing);
  fit_to_frame(drawing.nodes);

  const std::vector<AccountKey> visited = visited_accounts(source.trace);
  const std::string all = count_text(std::ssize(visited));
  const std::string shown =
      visited.size() > most_nodes_drawn ? fmt::format("first {} of the {}", drawing.nodes.size(), all) : all;
  blocks.emplace_back(Heading{"The subgraph"});
  blocks.emplace_back(
      Paragraph{"The visited accounts and all follows among them. Its raw averages favour hubs, so take "
                "estimates from the weighted sample."});
  blocks.emplace_back(
      Figure{drawing_svg(drawing), fmt::format("The {} visited accounts. Size shows the degree in the whole "
                                               "network, and colour the walker that came first.",
                                               shown)});
  std::vector<double> assortativity = local_assortativity(visited, *source.graph);
  std::erase_if(assortativity, [](double value) { return !std::isfinite(value); });
  if (assortativity.size() >= 100) blocks.emplace_back(assortativity_figure(std::move(assortativity)));
}

}  // namespace saunter
