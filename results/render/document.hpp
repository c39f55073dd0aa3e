#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace saunter {

// The parts of a page. All their text is plain: it is escaped when the page is written.
struct Heading {
  std::string text;
};

struct Paragraph {
  enum class Style : std::uint8_t { plain, note, quotation };

  std::string text;
  Style style = Style::plain;
};

// A box that stands out.
struct Callout {
  enum class Tone : std::uint8_t { good, caution, bad };

  Tone tone = Tone::good;
  std::string title;
  std::vector<std::string> lines;
};

struct Table {
  std::vector<std::string> head;  // may be empty
  std::vector<std::vector<std::string>> rows;
  std::string align;  // 'l' or 'r' for each column; by default the first is left and the others right

  bool is_right_aligned(std::size_t column) const { return column < align.size() ? align[column] == 'r' : column > 0; }
};

// Figures that follow one another stand side by side where there is room. Plain text leaves them out.
struct Figure {
  std::string svg;  // taken as it is
  std::string caption;
};

using Block = std::variant<Heading, Paragraph, Callout, Table, Figure>;

struct Document {
  std::string title;
  std::vector<Block> blocks;
};

// One self-contained page, which runs no script and may load nothing.
std::string html_page(const Document& document);
// For a terminal.
std::string plain_text(const Document& document);
std::string plain_text(const Table& table);
// With control characters, which a terminal would obey, spelt out.
std::string printable(std::string_view text);

}  // namespace saunter
