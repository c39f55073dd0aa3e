#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "results/render/network_picture.hpp"
#include "results/render/plot.hpp"
#include "results/report/sections.hpp"
#include "sampling/graph/assortativity.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/walks/metrics.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_nodes_shown = 320;

// The accounts visited first. Each walker's begin on a spiral arm of their own, which keeps the paths untangled.
NetworkPicture start_of_subgraph(const ReportSource& source) {
  NetworkPicture picture;
  std::map<AccountKey, std::size_t> node_of;
  std::vector<std::size_t> found(source.trace.walkers);
  for (std::size_t i = 0; i < source.trace.visits.size() && node_of.size() < most_nodes_shown; ++i) {
    const AccountKey account = source.trace.visits[i].account;
    const auto profile = source.graph->profile(account);
    if (!profile || is_anonymous(profile->state) || !node_of.try_emplace(account, node_of.size()).second) continue;
    const std::size_t walker = i % source.trace.walkers;
    const auto far = static_cast<double>(++found[walker]);
    const double angle = 6.283 * static_cast<double>(walker) / source.trace.walkers + 0.08 * far;
    picture.nodes.push_back(
        {walker, profile->degree, 3 * std::sqrt(far) * std::cos(angle), 3 * std::sqrt(far) * std::sin(angle)});
  }
  for (const auto& [account, node] : node_of) {
    for (const AccountKey other : source.graph->neighbours(account).value_or(Neighbours{}).slots) {
      if (const auto far = node_of.find(other); far != node_of.end())
        picture.edges.insert(std::minmax(node, far->second));
    }
    source.graph->release();
  }
  return picture;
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
  if (!source.with_figures || is_survey(source.plan().method)) return;
  const NetworkPicture picture = start_of_subgraph(source);
  if (picture.edges.empty()) return;

  const std::vector<AccountKey> visited = visited_accounts(source.trace);
  const std::string all = count_text(std::ssize(visited));
  const std::string shown =
      visited.size() > most_nodes_shown ? fmt::format("first {} of the {}", picture.nodes.size(), all) : all;
  blocks.emplace_back(Heading{"The subgraph"});
  blocks.emplace_back(
      Paragraph{"The visited accounts and all follows among them. Its raw averages favour hubs, so take "
                "estimates from the weighted sample."});
  blocks.emplace_back(
      Figure{picture_svg(picture), fmt::format("The {} visited accounts. Size shows the degree in the whole "
                                               "network, and colour the walker that came first.",
                                               shown)});
  std::vector<double> assortativity = local_assortativity(visited, *source.graph);
  std::erase_if(assortativity, [](double value) { return !std::isfinite(value); });
  if (assortativity.size() >= 100) blocks.emplace_back(assortativity_figure(std::move(assortativity)));
}

}  // namespace saunter
