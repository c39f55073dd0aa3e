#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/files/text_file.hpp"

namespace saunter {

inline constexpr std::size_t table_file_limit = 256 * mebibyte;
inline constexpr std::size_t table_column_limit = 16'384;

struct TableRow {
  std::size_t line = 0;            // where the row begins, from 1
  std::vector<std::string> cells;  // valid UTF-8, without the blanks around them
};

struct TableLimit {
  std::size_t rows = SIZE_MAX;
  std::size_t cells = SIZE_MAX;  // blank ones too
};

// A heading in lower case, with "_" between its words: "Account ID" is "account_id".
std::string heading_name(std::string_view heading);

// "12.0", which is how a column of floating-point numbers holds 12, becomes "12". Other text is left as it is, and so
// is a number too long to have survived in such a column.
std::string_view without_zero_fraction(std::string_view cell);

// CSV as spreadsheets and people save it: commas, semicolons or tabs, any line ends, quotes, title rows, empty rows
// and # comments. Rows are read one at a time. Every fault is a UsageError that names the file and the line.
class TableFile {
 public:
  // The headings are the first row with a cell whose `heading_name` passes this test.
  using IsKeyHeading = std::function<bool(std::string_view name)>;

  TableFile(const std::filesystem::path& file, const IsKeyHeading& is_key);
  // `text` must outlive the table.
  TableFile(std::string name, std::string_view text, const IsKeyHeading& is_key);
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;

  // As `heading_name` gives them. Empty if no row passed the test: then every row is data. A heading can be empty,
  // and no other comes twice.
  const std::vector<std::string>& headings() const { return headings_.cells; }
  std::size_t heading_line() const { return headings_.line; }
  // The index of the first of these names that is a heading.
  std::optional<std::size_t> column(std::initializer_list<std::string_view> names) const;
  // The rows above the headings.
  const std::vector<TableRow>& titles() const { return titles_; }
  char separator() const { return separator_; }

  // The next row that is not empty, with a cell for each heading; null at the end. Valid until the next call.
  const TableRow* next();
  // Hands `take` each remaining row. Then throws the faults of all rows at once, with those that `take` threw.
  void each_row(const std::function<void(const TableRow&)>& take, TableLimit limit = {});

  // A cell of the current row as an id of a graph file.
  std::uint64_t node_id(std::size_t column) const;

  // The text that `next` has not reached, for a caller that can scan it faster.
  std::string_view unread() const { return unread_; }

  std::string origin(std::size_t line) const;  // "seeds.csv:4"
  [[noreturn]] void fail(std::size_t line, std::string_view cause) const;

 private:
  void find_headings(const IsKeyHeading& is_key);
  void rewind(char separator);
  bool seek_headings(const IsKeyHeading& is_key);
  bool read_row();
  void split_row(std::string_view first_line);

  std::string name_;
  std::string owned_;
  std::string_view text_;
  std::string_view unread_;
  std::size_t lines_read_ = 0;
  char separator_ = ',';
  TableRow headings_;
  std::vector<TableRow> titles_;
  TableRow row_;
};

}  // namespace saunter
