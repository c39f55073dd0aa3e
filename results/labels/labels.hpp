#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "results/render/output_file.hpp"
#include "storage/findings/label_store.hpp"

namespace saunter {

inline constexpr std::int64_t usual_draw = 300;
inline constexpr std::int64_t largest_draw = 1'000'000;

struct DrawRequest {
  std::optional<std::int64_t> count;  // default: as before, or `usual_draw`
  std::optional<std::int64_t> seed;   // default: as before, or the crawl's
  bool replace = false;               // give up an earlier draw, and its labels
  std::function<std::string(const CrawlRecord& record, const std::string& id, const std::string& handle)> profile_link;
};

// Draws accounts in proportion to weight, records the draw, and writes the sheet to label them in. A database has one
// draw: asked again, this writes the same sheet, with any labels so far. Returns how many rows it has.
std::int64_t draw_accounts(const std::filesystem::path& database, const DrawRequest& request, OutputFile& sheet);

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

// Stores all of the sheet's labels or, with a UsageError, none. The counts include earlier imports.
std::vector<LabelColumn> import_labels(const std::filesystem::path& database, const LabelSheet& sheet);

}  // namespace saunter
