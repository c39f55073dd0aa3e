#include "config/files/table_file.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/faults.hpp"
#include "base/pieces.hpp"
#include "base/units.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_title_rows = 30;

// One row's run of libcsv.
class CsvRowParser {
 public:
  CsvRowParser(char separator, std::vector<std::string>& cells) : cells_(cells) {
    csv_init(&parser_, CSV_STRICT);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  }
  CsvRowParser(const CsvRowParser&) = delete;
  CsvRowParser& operator=(const CsvRowParser&) = delete;
  ~CsvRowParser() { csv_free(&parser_); }

  // False if a quote is out of place.
  bool feed(std::string_view text) {
    // libcsv grows its buffer by a fixed step, which would take quadratic time for a long cell.
    csv_set_blk_size(&parser_, std::max<std::size_t>(csv_get_buffer_size(&parser_), 128));
    return csv_parse(&parser_, text.data(), text.size(), add_cell, end_row, this) == text.size();
  }
  bool ended() const { return ended_; }

 private:
  static void add_cell(void* text, std::size_t size, void* self) {
    auto& cells = static_cast<CsvRowParser*>(self)->cells_;
    if (cells.size() <= table_column_limit) cells.emplace_back(trim_blanks({static_cast<const char*>(text), size}));
  }
  static void end_row(int /*character*/, void* self) { static_cast<CsvRowParser*>(self)->ended_ = true; }

  csv_parser parser_{};
  std::vector<std::string>& cells_;
  bool ended_ = false;
};

bool declares_separator(std::string_view line) { return line.size() == 5 && line.starts_with("sep="); }

// "#,handle" is a row.
bool holds_no_row(std::string_view line, char separator) {
  if (declares_separator(line)) return true;
  line = trim_blanks(line);
  if (is_comment_line(line)) return line.starts_with("# ") || line.find(separator) == std::string_view::npos;
  return line.empty();
}

}  // namespace

std::string heading_name(std::string_view heading) {
  std::string name;
  for (const char c : ascii_lower(heading)) {
    const bool in_word = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || static_cast<unsigned char>(c) >= 0x80;
    if (in_word) name += c;
    if (!in_word && !name.empty() && name.back() != '_') name += '_';
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

std::string_view without_zero_fraction(std::string_view cell) {
  const std::string_view whole = cell.substr(0, cell.find_first_of(".,"));
  const std::string_view fraction = cell.substr(std::min(whole.size() + 1, cell.size()));
  // Three zeros could be thousands.
  return (fraction == "0" || fraction == "00") && whole.size() <= 15 && parse_whole(whole) ? whole : cell;
}

TableFile::TableFile(const std::filesystem::path& file, const IsKeyHeading& is_key)
    : name_(file.string()), owned_(read_text_file(file, table_file_limit)), text_(owned_) {
  find_headings(is_key);
}

TableFile::TableFile(std::string name, std::string_view text, const IsKeyHeading& is_key)
    : name_(std::move(name)), text_(text) {
  find_headings(is_key);
}

std::optional<std::size_t> TableFile::column(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(headings(), name);
    if (found != headings().end()) return static_cast<std::size_t>(found - headings().begin());
  }
  return std::nullopt;
}

const TableRow* TableFile::next() {
  if (!read_row()) return nullptr;
  if (headings().empty()) return &row_;
  if (row_.cells.size() > headings().size()) {
    fail(row_.line,
         fmt::format("has {} cells, but line {} has headings for {}; put quotes around a cell that holds {:?}",
                     row_.cells.size(), headings_.line, headings().size(), separator_));
  }
  row_.cells.resize(headings().size());
  return &row_;
}

void TableFile::each_row(const std::function<void(const TableRow&)>& take, TableLimit limit) {
  Faults faults;
  for (std::size_t rows = 0, cells = 0; !unread_.empty() && !faults.is_full();) {
    const TableRow* row = nullptr;
    faults.attempt([&] { row = next(); });
    if (row == nullptr) continue;
    cells += row->cells.size();
    if (++rows > limit.rows || cells > limit.cells) {
      fail(row->line, fmt::format("is past the limit of {} rows or {} cells", fmt::group_digits(limit.rows),
                                  fmt::group_digits(limit.cells)));
    }
    faults.attempt([&] { take(*row); });
  }
  faults.refuse();
}

std::uint64_t TableFile::node_id(std::size_t column) const {
  const auto id = parse_whole(without_zero_fraction(row_.cells[column]));
  if (!id) {
    fail(row_.line, fmt::format("{} must be a whole number in plain digits, found {}", headings()[column],
                                shown(row_.cells[column])));
  }
  return *id;
}

std::string TableFile::origin(std::size_t line) const { return fmt::format("{}:{}", name_, line); }

void TableFile::fail(std::size_t line, std::string_view cause) const {
  throw UsageError(fmt::format("{}: {}", origin(line), cause));
}

// The separator is the one that the file declares, or that gives the most headings or, where none gives any, the most
// cells in the first row.
void TableFile::find_headings(const IsKeyHeading& is_key) {
  if (const auto format = foreign_format_of(text_)) {
    fail(1, fmt::format("is {}; saunter reads lists and tables, so save its rows as CSV", *format));
  }
  std::string_view rest = text_;
  const std::string_view first_line = take_line(rest);
  std::pair<bool, std::size_t> best{false, 0};
  char chosen = ',';
  for (const char separator : declares_separator(first_line) ? first_line.substr(4) : ",;\t") {
    std::pair<bool, std::size_t> score{false, 0};
    try {
      rewind(separator);
      if (read_row()) score = {false, row_.cells.size()};
      rewind(separator);
      if (seek_headings(is_key)) score = {true, row_.cells.size()};
    } catch (const UsageError&) {
      // A wrong separator puts quotes out of place. A true fault is met again below.
      score = {false, std::max(score.second, row_.cells.size() > table_column_limit ? row_.cells.size() : 0)};
    }
    if (score > best) chosen = separator;
    best = std::max(best, score);
  }

  rewind(chosen);
  if (!seek_headings(is_key)) return rewind(chosen);
  headings_ = row_;
  std::set<std::string_view> seen;
  for (std::string& heading : headings_.cells) {
    heading = heading_name(heading);
    if (!heading.empty() && !seen.insert(heading).second) {
      fail(headings_.line, fmt::format("two columns are called {}; rename or remove one", shown(heading)));
    }
  }
}

void TableFile::rewind(char separator) {
  separator_ = separator;
  unread_ = text_;
  lines_read_ = 0;
  titles_.clear();
}

bool TableFile::seek_headings(const IsKeyHeading& is_key) {
  // "@id" is an account, not a heading.
  const auto is_heading = [&](const std::string& cell) { return !cell.starts_with('@') && is_key(heading_name(cell)); };
  while (titles_.size() <= most_title_rows && read_row()) {
    if (std::ranges::any_of(row_.cells, is_heading)) return true;
    titles_.push_back(row_);
  }
  return false;
}

// Empty cells at the end of a row are dropped, and so are rows of nothing else.
bool TableFile::read_row() {
  row_.cells.clear();
  while (row_.cells.empty() && !unread_.empty()) {
    const std::string_view line = take_line(unread_);
    row_.line = ++lines_read_;
    if (!holds_no_row(line, separator_)) split_row(line);
    while (!row_.cells.empty() && row_.cells.back().empty()) row_.cells.pop_back();
  }
  return !row_.cells.empty();
}

void TableFile::split_row(std::string_view first_line) {
  CsvRowParser parser{separator_, row_.cells};
  for (std::string_view line = first_line;; line = take_line(unread_), ++lines_read_) {
    if (!simdjson::validate_utf8(line.data(), line.size())) {
      fail(lines_read_, "is not UTF-8 text; save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\"");
    }
    if (!parser.feed(line) || !parser.feed("\n")) {
      fail(row_.line, "a quote is out of place; quotes go around a whole cell, and are doubled inside it");
    }
    if (parser.ended()) break;
    if (unread_.empty()) fail(row_.line, "a quote is opened and never closed");
  }
  if (row_.cells.size() > table_column_limit) {
    fail(row_.line, fmt::format("has more than the limit of {} columns", table_column_limit));
  }
}

}  // namespace saunter
