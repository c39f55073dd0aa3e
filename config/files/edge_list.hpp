#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace saunter {

struct EdgeList {
  std::vector<std::uint64_t> ends;      // of each follow: source, target, source, target, and so on
  std::vector<std::uint64_t> accounts;  // that the file declares, whether they have follows or not
  bool undirected = false;              // the file says so of all its edges
};

// `name` is the file's, for messages. Throws UsageError.
EdgeList parse_edge_list(const std::string& name, std::string_view text);

}  // namespace saunter
