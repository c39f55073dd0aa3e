#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace saunter {

using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

// With every digit that a number needs to be read back exactly. Appends nothing for other cells.
void append_number(std::string& out, const Cell& cell);

// RFC 4180. Text is always in quotes, so that it differs from a null, which is empty.
class CsvWriter {
 public:
  // Unless `verbatim`, text that a spreadsheet would run as a formula gets an apostrophe before it.
  CsvWriter(std::string& out, bool verbatim) : out_(out), verbatim_(verbatim) {}

  void write_headings(std::span<const std::string> names);
  void write_row(std::span<const Cell> cells);
  std::int64_t formulas_defused() const { return formulas_defused_; }

 private:
  void write_text(std::string_view text);

  std::string& out_;
  bool verbatim_;
  std::int64_t formulas_defused_ = 0;
};

}  // namespace saunter
