#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "results/render/document.hpp"
#include "results/render/markup.hpp"

namespace saunter {
namespace {

constexpr std::size_t terminal_columns = 100;

std::string wrapped(std::string_view text, std::string_view indent = "") {
  std::istringstream words{printable(text)};
  std::string lines;
  std::string line;
  for (std::string word; words >> word;) {
    if (!line.empty() && indent.size() + character_count(line) + character_count(word) >= terminal_columns) {
      lines += fmt::format("{}{}\n", indent, line);
      line.clear();
    }
    line += line.empty() ? word : " " + word;
  }
  return fmt::format("{}{}{}\n", lines, indent, line);
}

std::string text_of(const Heading& heading) {
  return fmt::format("{}\n{:-<{}}\n", printable(heading.text), "", character_count(heading.text));
}
std::string text_of(const Paragraph& paragraph) { return wrapped(paragraph.text); }
std::string text_of(const Table& table) { return plain_text(table); }
std::string text_of(const Figure& /*figure*/) { return {}; }

std::string text_of(const Callout& callout) {
  std::string text = wrapped(callout.title);
  for (const std::string& line : callout.lines) text += wrapped(line, "  ");
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xA0) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[++i]));
    } else if (byte < ' ' || byte == 0x7F) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string plain_text(const Table& table) {
  auto rows = table.rows;
  if (!table.head.empty()) rows.insert(rows.begin(), table.head);
  std::vector<std::size_t> widths;
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], std::min(character_count(row[i]), terminal_columns));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += table.is_right_aligned(i) ? fmt::format("{:>{}}  ", row[i], widths[i])
                                        : fmt::format("{:<{}}  ", row[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string plain_text(const Document& document) {
  std::string text = printable(document.title) + "\n";
  bool after_heading = false;
  for (const Block& block : document.blocks) {
    const std::string part = std::visit([](const auto& each) { return text_of(each); }, block);
    if (part.empty()) continue;
    text += after_heading ? part : "\n" + part;
    after_heading = std::holds_alternative<Heading>(block);
  }
  return text;
}

}  // namespace saunter
