#include "results/labels/label_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <optional>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/faults.hpp"
#include "base/units.hpp"
#include "results/render/document.hpp"

namespace saunter {
namespace {

bool is_among_words(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, ascii_lower(text)) > 0;
}

// As R, Excel and pandas write it. "na" and "Na" could be codes.
bool means_missing(std::string_view text) {
  return text == "NA" || is_among_words(text, {"n/a", "#n/a", "nan", "null"});
}

std::optional<double> truth_in(std::string_view text) {
  if (is_among_words(text, {"yes", "y", "true"})) return 1;
  if (is_among_words(text, {"no", "n", "false"})) return 0;
  return std::nullopt;
}

// "1,250.5", "1.250.000" and "1 250,5" lose their thousands' separators. "1,250" could be a fraction, and stays.
std::string without_thousands(std::string text) {
  for (const char* space : {"\u00A0", "\u202F"}) boost::algorithm::replace_all(text, space, " ");
  const std::size_t first = text.find_first_of(" .,");
  if (first == std::string::npos || (text[first] != ' ' && first == text.find_last_of(".,"))) return text;
  const char separator = text[first];
  for (std::size_t at = first; at < text.size() && text[at] == separator; at += 3) {
    if (std::min(text.find_first_not_of("0123456789", at + 1), text.size()) != at + 4) break;
    text.erase(at, 1);
  }
  return text.find(separator) == std::string::npos ? text : std::string{};
}

std::optional<double> number_in(std::string text) {
  text = without_thousands(text);
  std::ranges::replace(text, ',', '.');
  if (text.starts_with('+')) text.erase(0, 1);
  if (text.starts_with("−")) text.replace(0, std::string_view{"−"}.size(), "-");
  return parse_number(text);
}

// Such as "1,250" and "1.250".
bool could_be_thousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t mark = text.find_first_of(".,");
  return mark >= 1 && mark <= 3 && text.size() == mark + 4 && text.front() != '0';
}

std::string label_fault(const LabelSheet& sheet, const std::string& name, const LabelCell& cell,
                        std::string_view cause) {
  return printable(fmt::format("{}: {} is \"{}\", {}", sheet.origin(cell.line), name, cell.text.substr(0, 60), cause));
}

// A mark is a decimal one if some cell shows that it can be nothing else.
void check_decimal_marks(const LabelSheet& sheet, const std::string& name, const std::vector<LabelCell>& cells) {
  for (const char mark : {'.', ','}) {
    const LabelCell* doubtful = nullptr;
    bool is_decimal = mark == '.' && sheet.commas_separate_cells;
    for (const LabelCell& cell : cells) {
      const std::string text = without_thousands(std::string{cell.text});
      if (text.find(mark) == std::string::npos) continue;
      if (!could_be_thousands(text)) is_decimal = true;
      if (doubtful == nullptr) doubtful = &cell;
    }
    if (doubtful != nullptr && !is_decimal) {
      throw UsageError(
          label_fault(sheet, name, *doubtful,
                      "which could be a fraction or thousands; drop the separator, or add a decimal place"));
    }
  }
}

std::vector<LabelValue> label_texts(const std::vector<LabelCell>& cells) {
  std::map<std::string, std::string_view> spellings;
  std::vector<LabelValue> values;
  for (const LabelCell& cell : cells) {
    LabelValue& value = values.emplace_back();
    if (means_missing(cell.text)) continue;
    value = std::string{spellings.try_emplace(ascii_lower(cell.text), cell.text).first->second};
  }
  return values;
}

}  // namespace

std::vector<LabelValue> read_label_values(const LabelSheet& sheet, const std::string& name,
                                          const std::vector<LabelCell>& cells) {
  if (sheet.text_columns.contains(name)) return label_texts(cells);
  std::vector<LabelValue> values;
  std::vector<const LabelCell*> words;
  std::size_t numbers = 0;
  for (const LabelCell& cell : cells) {
    LabelValue& value = values.emplace_back();
    if (means_missing(cell.text)) continue;
    auto number = truth_in(cell.text);
    if (!number) number = number_in(std::string{cell.text});
    if (number) value = *number;
    if (number) ++numbers;
    if (!number) words.push_back(&cell);
  }
  if (words.size() > numbers) return label_texts(cells);
  Faults faults;
  for (const LabelCell* word : words) faults.add(label_fault(sheet, name, *word, "not a number, yes or no"));
  faults.refuse(fmt::format(
      "Most of {0} is numbers or yes and no. Correct these cells, write NA, or import with --text {0}", name));
  check_decimal_marks(sheet, name, cells);
  return values;
}

}  // namespace saunter
