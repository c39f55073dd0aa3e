#include "results/render/csv.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace saunter {
namespace {

// Apostrophes are looked past too, so that taking one off always restores the text.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos && std::string_view{"=+-@"}.find(text[first]) != std::string_view::npos;
}

}  // namespace

void append_number(std::string& out, const Cell& cell) {
  std::array<char, 32> digits;
  char* end = digits.data();
  if (const auto* whole = std::get_if<std::int64_t>(&cell)) end = std::to_chars(end, end + digits.size(), *whole).ptr;
  if (const auto* real = std::get_if<double>(&cell)) end = std::to_chars(end, end + digits.size(), *real).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void CsvWriter::write_headings(std::span<const std::string> names) {
  for (const std::string& name : names) out_.append(name).push_back(',');
  out_.back() = '\n';
}

void CsvWriter::write_row(std::span<const Cell> cells) {
  for (const Cell& cell : cells) {
    if (const auto* text = std::get_if<std::string_view>(&cell)) {
      write_text(*text);
    } else {
      append_number(out_, cell);
    }
    out_ += ',';
  }
  out_.back() = '\n';
}

void CsvWriter::write_text(std::string_view text) {
  out_ += '"';
  if (!verbatim_ && looks_like_formula(text)) {
    out_ += '\'';
    ++formulas_defused_;
  }
  const auto is_special = [](char c) { return c == '"' || c == '\0'; };
  for (const auto* at = text.begin();; ++at) {
    const auto* const special = std::find_if(at, text.end(), is_special);
    out_.append(at, static_cast<std::size_t>(special - at));
    if (special == text.end()) break;
    out_ += *special == '"' ? "\"\"" : "\uFFFD";  // R and pandas stop at a NUL
    at = special;
  }
  out_ += '"';
}

}  // namespace saunter
