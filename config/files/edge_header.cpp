#include "config/files/edge_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "base/units.hpp"
#include "config/files/text_file.hpp"

namespace saunter {
namespace {

constexpr std::uint64_t largest_matrix = 50'000'000;

constexpr std::array<std::array<std::string_view, 2>, 10> end_headings{{{"source", "target"},
                                                                        {"source_id", "target_id"},
                                                                        {"from", "to"},
                                                                        {"fromnodeid", "tonodeid"},
                                                                        {"src", "dst"},
                                                                        {"follower", "followee"},
                                                                        {"follower", "followed"},
                                                                        {"follower_id", "followee_id"},
                                                                        {"id_1", "id_2"},
                                                                        {"node_1", "node_2"}}};

[[noreturn]] void refuse_header(const std::string& name, const EdgeHeader& header, std::string_view cause) {
  throw UsageError(fmt::format("{}:{}: {}", name, header.lines, cause));
}

// Returns whether it is Matrix Market's banner: "%%MatrixMarket matrix coordinate pattern symmetric".
bool read_comment(const std::string& name, std::string_view comment, EdgeHeader& header) {
  std::string lower = ascii_lower(comment.substr(0, 200));
  std::ranges::replace_if(lower, [](char c) { return !is_visible_ascii(c); }, ' ');
  const auto words = pieces_of(lower, "#% ,;:");
  const auto word = [&](std::size_t index) { return index < words.size() ? words[index] : ""; };
  if (word(0) == "matrixmarket") {
    if (word(2) != "coordinate") refuse_header(name, header, "is a full matrix; save it in the coordinate format");
    header.undirected = word(4).ends_with("symmetric") || word(4) == "hermitian";
    if (!header.undirected && word(4) != "general") refuse_header(name, header, "must end in general or symmetric");
    return true;
  }
  if (word(0) == "bip") refuse_header(name, header, "is a bipartite graph, whose two sides share their numbers");
  header.undirected |= word(0) == "sym" || word(0) == "undirected";
  header.target_first |= words.size() <= 4 && are_end_headings(word(1), word(0));
  return false;
}

EdgeHeader::Matrix matrix_in(const std::string& name, std::string_view line, const EdgeHeader& header) {
  auto numbers = pieces_of(line.substr(0, 200), " \t");
  if (numbers.size() != 3 || !std::ranges::all_of(numbers, [](auto text) { return parse_whole(text).has_value(); })) {
    refuse_header(name, header, "expected the matrix's numbers of rows, columns and entries, found " + shown(line));
  }
  if (numbers[0] != numbers[1]) refuse_header(name, header, "is not a square matrix, so it is no graph of follows");
  if (*parse_whole(numbers[0]) > largest_matrix) refuse_header(name, header, "is past the limit of 50 million rows");
  return {*parse_whole(numbers[0]), *parse_whole(numbers[2])};
}

}  // namespace

EdgeHeader parse_edge_header(const std::string& name, std::string_view text) {
  EdgeHeader header{.rest = text};
  bool is_matrix = false;
  while (!text.empty() && !header.matrix) {
    const std::string_view line = trim_blanks(take_line(text));
    const bool is_comment = line.empty() || line.starts_with('%') || is_comment_line(line);
    if (!is_comment && !is_matrix) break;
    ++header.lines;
    header.rest = text;
    if (is_comment) is_matrix |= read_comment(name, line, header);
    if (!is_comment) header.matrix = matrix_in(name, line, header);
  }
  return header;
}

bool are_end_headings(std::string_view source, std::string_view target) {
  return std::ranges::count(end_headings, std::array{source, target}) > 0;
}

bool is_end_heading(std::string_view name) {
  return std::ranges::any_of(end_headings, [&](const auto& pair) { return name == pair[0] || name == pair[1]; });
}

}  // namespace saunter
