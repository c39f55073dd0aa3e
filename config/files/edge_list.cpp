#include "config/files/edge_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/faults.hpp"
#include "base/pieces.hpp"
#include "config/files/edge_header.hpp"
#include "config/files/table_file.hpp"

namespace saunter {
namespace {

using Ends = std::vector<std::uint64_t>;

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

std::pair<std::size_t, std::size_t> end_columns(const TableFile& table) {
  const auto& headings = table.headings();
  for (std::size_t source = 0; source < headings.size(); ++source) {
    for (std::size_t target = 0; target < headings.size() && is_end_heading(headings[source]); ++target) {
      if (are_end_headings(headings[source], headings[target])) return {source, target};
    }
  }
  table.fail(table.heading_line(), "an edge list needs the columns source and target");
}

// Gephi gives each edge a type, and other programs a column "directed".
void read_headed_edges(TableFile& table, Ends& ends) {
  const auto columns = end_columns(table);
  if (columns.first == 0 && columns.second == 1 && scan_bare_pairs(table.unread(), table.separator(), ends)) return;
  ends.clear();
  const auto type = table.column({"type"}), directed = table.column({"directed"});
  table.each_row([&](const TableRow& row) {
    const std::uint64_t source = table.node_id(columns.first), target = table.node_id(columns.second);
    ends.insert(ends.end(), {source, target});
    const std::string kind = type ? ascii_lower(row.cells[*type]) : "";
    const std::string truth = directed ? ascii_lower(row.cells[*directed]) : "";
    if (kind == "undirected" || kind == "mutual" || truth == "false" || truth == "no" || truth == "0") {
      ends.insert(ends.end(), {target, source});
    }
  });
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

void read_unheaded_edges(const std::string& name, const EdgeHeader& header, Ends& ends) {
  Faults faults;
  std::string_view text = header.rest;
  for (std::size_t number = header.lines + 1; !text.empty() && !faults.is_full(); ++number) {
    const std::string_view line = trim_blanks(take_line(text));
    if (read_unheaded_edge(line, ends) || is_comment_line(line) || line.starts_with('%')) continue;
    if (line.find_first_not_of(",; \t\"") == std::string_view::npos) continue;
    const bool is_first = ends.empty() && faults.empty();
    faults.add(fmt::format("{}:{}: expected two whole numbers, the follower's id and then the other's, found {}{}",
                           name, number, shown(line),
                           is_first ? "; if these are headings, call them source and target" : ""));
  }
  faults.refuse();
  for (std::size_t at = 0; header.target_first && at < ends.size(); at += 2) std::swap(ends[at], ends[at + 1]);
}

Ends accounts_of_matrix(const std::string& name, const EdgeHeader& header, const Ends& ends) {
  const auto [size, entries] = *header.matrix;
  const auto is_outside = [rows = size](std::uint64_t id) { return id < 1 || id > rows; };
  if (ends.size() / 2 != entries || std::ranges::any_of(ends, is_outside)) {
    throw UsageError(
        fmt::format("{}:{}: declares {} entries with numbers from 1 to {}, which the {} below do not match", name,
                    header.lines, entries, size, ends.size() / 2));
  }
  Ends accounts(size);
  std::iota(accounts.begin(), accounts.end(), 1);
  return accounts;
}

bool begins_with_edge(std::string_view text) {
  Ends ends;
  return read_unheaded_edge(trim_blanks(take_line(text)), ends);
}

}  // namespace

EdgeList parse_edge_list(const std::string& name, std::string_view text) {
  const EdgeHeader header = parse_edge_header(name, text);
  EdgeList list{.undirected = header.undirected};
  list.ends.reserve(std::min(text.size() / 2, 2 * static_cast<std::size_t>(std::ranges::count(text, '\n') + 1)));
  if (!header.matrix && !begins_with_edge(header.rest)) {
    TableFile table{name, text, is_end_heading};
    if (!table.headings().empty()) {
      read_headed_edges(table, list.ends);
      return list;
    }
  }
  read_unheaded_edges(name, header, list.ends);
  if (header.matrix) list.accounts = accounts_of_matrix(name, header, list.ends);
  return list;
}

}  // namespace saunter
