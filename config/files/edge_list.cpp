#include "config/files/edge_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "config/files/table_file.hpp"

namespace saunter {
namespace {

using Ends = std::vector<std::uint64_t>;

// Pairs of headings, the follower's first.
constexpr std::array<std::array<std::string_view, 2>, 9> end_headings{{{"source", "target"},
                                                                       {"source_id", "target_id"},
                                                                       {"from", "to"},
                                                                       {"src", "dst"},
                                                                       {"follower", "followee"},
                                                                       {"follower", "followed"},
                                                                       {"follower_id", "followee_id"},
                                                                       {"id_1", "id_2"},
                                                                       {"node_1", "node_2"}}};

bool is_end_heading(std::string_view name) {
  return std::ranges::any_of(end_headings, [&](const auto& pair) { return name == pair[0] || name == pair[1]; });
}

bool take_id(std::string_view& text, std::uint64_t& id) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc{};
}

bool take_character(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

// The fast path for lines of exactly "ID<separator>ID", as in nearly every real file. False at any other line.
bool scan_bare_pairs(std::string_view text, char separator, Ends& ends) {
  while (!text.empty()) {
    std::uint64_t source = 0, target = 0;
    if (!take_id(text, source) || !take_character(text, separator) || !take_id(text, target)) return false;
    take_character(text, '\r');
    if (!take_character(text, '\n') && !text.empty()) return false;
    ends.push_back(source);
    ends.push_back(target);
  }
  return true;
}

void read_headed_edges(TableFile& table, Ends& ends) {
  for (const auto& [source_name, target_name] : end_headings) {
    const auto source = table.column({source_name}), target = table.column({target_name});
    if (!source || !target) continue;
    if (*source == 0 && *target == 1 && scan_bare_pairs(table.unread(), table.separator(), ends)) return;
    ends.clear();
    while (table.next() != nullptr) {
      ends.push_back(table.node_id(*source));
      ends.push_back(table.node_id(*target));
    }
    return;
  }
  table.fail(table.heading_line(), "an edge list needs the columns source and target");
}

// Takes what stands between two fields, and names its kind: a comma, a semicolon, a space for blanks alone, or 0.
char take_gap(std::string_view& line) {
  char kind = 0;
  for (; !line.empty(); line.remove_prefix(1)) {
    const char c = line.front();
    if ((c == ',' || c == ';') && kind <= ' ') {
      kind = c;
    } else if (c == ' ' || c == '\t') {
      kind = std::max(kind, ' ');
    } else if (c != '"') {
      break;
    }
  }
  return kind;
}

// Further fields, such as weights and times, are ignored.
bool read_unheaded_edge(std::string_view line, Ends& ends) {
  std::uint64_t source = 0, target = 0;
  take_character(line, '"');
  if (!take_id(line, source)) return false;
  const char first_gap = take_gap(line);
  if (first_gap == 0 || !take_id(line, target)) return false;
  if (const char second_gap = take_gap(line); !line.empty() && second_gap != first_gap && line.front() != '#') {
    return false;
  }
  ends.push_back(source);
  ends.push_back(target);
  return true;
}

void read_unheaded_edges(const std::string& name, std::string_view text, Ends& ends) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim_blanks(take_line(text));
    if (read_unheaded_edge(line, ends) || is_comment_line(line) || line.starts_with('%')) continue;
    if (line.find_first_not_of(",; \t\"") == std::string_view::npos) continue;
    throw UsageError(
        fmt::format("{}:{}: expected two whole numbers, the follower's id and then the other's, found {}{}", name,
                    number, shown(line), ends.empty() ? "; if these are headings, call them source and target" : ""));
  }
}

// Whether the first line that is no comment is an edge, as in SNAP's files.
bool begins_with_edge(std::string_view text) {
  std::string_view line;
  while (!text.empty() && (line.empty() || line.starts_with('#') || line.starts_with('%'))) line = take_line(text);
  Ends ends;
  return read_unheaded_edge(trim_blanks(line), ends);
}

}  // namespace

std::vector<std::uint64_t> parse_edge_list(const std::string& name, std::string_view text) {
  Ends ends;
  ends.reserve(text.size() / 5);
  if (!begins_with_edge(text)) {
    TableFile table{name, text, is_end_heading};
    if (!table.headings().empty()) {
      read_headed_edges(table, ends);
      return ends;
    }
  }
  read_unheaded_edges(name, text, ends);
  return ends;
}

}  // namespace saunter
