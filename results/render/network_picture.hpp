#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace saunter {

struct PictureNode {
  std::size_t colour = 0;
  std::uint32_t degree = 0;
  double x = 0;
  double y = 0;
};

struct NetworkPicture {
  std::vector<PictureNode> nodes;
  std::set<std::pair<std::size_t, std::size_t>> edges;
};

// Lays the nodes out, starting from where they are, and gives one <svg> element. There must be a node.
std::string picture_svg(NetworkPicture picture);

}  // namespace saunter
