#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace saunter {

// The sheet of a draw, as the user filled it in.
struct LabelSheet {
  struct Row {
    std::string origin;  // "sheet.csv:4"
    std::string id;
    std::string handle;
    std::string id_fault;  // set if a spreadsheet has spoilt the id: the message to give unless the handle will do
    std::vector<std::string> cells;
  };

  std::vector<std::string> headings;  // plain lower-case names; an empty one marks a column to pass over
  std::vector<Row> rows;
  bool commas_separate_cells = true;
  std::set<std::string> text_columns;  // to be read as text, whatever they hold
  bool replace = false;                // whether earlier labels in these columns go; otherwise a blank keeps them
};

struct ImportedColumn {
  std::string name;
  bool is_text = false;
  std::int64_t labelled = 0;  // earlier imports included
  std::int64_t drawn = 0;
};

// Stores all of the sheet's labels or, with a UsageError, none.
std::vector<ImportedColumn> import_labels(const std::filesystem::path& database, const LabelSheet& sheet);

}  // namespace saunter
