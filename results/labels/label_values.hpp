#pragma once

#include <string>
#include <vector>

#include "results/labels/labels.hpp"

namespace saunter {

struct LabelCell {
  std::string_view text;  // never empty
  std::size_t line = 0;
};

// Reads a column of the sheet as numbers (yes and no are 1 and 0), or else as text, in which the first spelling of a
// word stands for its other letter cases. Throws UsageError for an ambiguous number, and for all words among numbers.
std::vector<LabelValue> read_label_values(const LabelSheet& sheet, const std::string& name,
                                          const std::vector<LabelCell>& cells);

}  // namespace saunter
