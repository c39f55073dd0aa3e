#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace saunter {

// What the comments at the top of an edge list say of it, in the words of Matrix Market, KONECT or SNAP.
struct EdgeHeader {
  struct Matrix {
    std::uint64_t size = 0;  // the accounts are 1 to this
    std::uint64_t entries = 0;
  };

  bool undirected = false;
  bool target_first = false;
  std::optional<Matrix> matrix;
  std::size_t lines = 0;  // that it takes up
  std::string_view rest;  // of the text
};

// `name` is the file's, for messages. Throws UsageError if the file declares something other than a list of follows.
EdgeHeader parse_edge_header(const std::string& name, std::string_view text);

// Whether the two are headings for the ends of a follow, the follower's first.
bool are_end_headings(std::string_view source, std::string_view target);
bool is_end_heading(std::string_view name);

}  // namespace saunter
