#pragma once

#include <string>
#include <vector>

#include "storage/findings/label_store.hpp"

namespace saunter {

struct LabelCell {
  std::string text;    // never empty
  std::string origin;  // "sheet.csv:4"
};

// Reads a column as numbers (yes and no are 1 and 0), or else as text, in which the first spelling of a word stands for
// its other letter cases. Throws UsageError for an ambiguous number, and for a word among numbers.
std::vector<LabelValue> read_label_values(const std::string& name, const std::vector<LabelCell>& cells, bool as_text,
                                          bool commas_separate_cells);

}  // namespace saunter
