#include "results/render/network_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/render/plot.hpp"

namespace saunter {
namespace {

constexpr double picture_size = 480;

// Fruchterman and Reingold's layout, with a pull to the middle that keeps separate parts in view.
void lay_out(NetworkPicture& picture) {
  constexpr int rounds = 150;
  std::vector<PictureNode>& nodes = picture.nodes;
  const double pull = std::min(1.0, static_cast<double>(nodes.size()) / static_cast<double>(picture.edges.size() + 1));
  for (int round = 0; round < rounds; ++round) {
    std::vector<PictureNode> forces(nodes.size());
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
    for (const auto& [one, other] : picture.edges)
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

void fit_to_frame(std::vector<PictureNode>& nodes) {
  const auto [left, right] = std::ranges::minmax(nodes, {}, &PictureNode::x);
  const auto [top, bottom] = std::ranges::minmax(nodes, {}, &PictureNode::y);
  const double scale = (picture_size - 24) / std::max({right.x - left.x, bottom.y - top.y, 1.0});
  for (PictureNode& node : nodes) {
    node.x = picture_size / 2 + scale * (node.x - (left.x + right.x) / 2);
    node.y = picture_size / 2 + scale * (node.y - (top.y + bottom.y) / 2);
  }
}

}  // namespace

std::string picture_svg(NetworkPicture picture) {
  lay_out(picture);
  fit_to_frame(picture.nodes);
  std::string svg =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}" role="img" )"
                  R"(aria-label="The visited accounts and the follows among them">)"
                  R"(<path stroke="#777" stroke-width="0.6" stroke-opacity="{1:.2f}" d=")",
                  picture_size, std::clamp(500.0 / static_cast<double>(picture.edges.size() + 1), 0.15, 0.8));
  for (const auto& [one, other] : picture.edges) {
    svg += fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", picture.nodes[one].x, picture.nodes[one].y,
                       picture.nodes[other].x, picture.nodes[other].y);
  }
  svg += R"("/><g stroke="#fff" stroke-width="0.6">)";
  for (const PictureNode& node : picture.nodes) {
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)", node.x, node.y,
                       1.5 + 1.3 * std::log10(1.0 + node.degree), plot_colours[node.colour % plot_colours.size()]);
  }
  return svg + "</g></svg>";
}

}  // namespace saunter
