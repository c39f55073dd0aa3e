#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/text_column.hpp"
#include "results/render/output_file.hpp"
#include "storage/findings/label_store.hpp"

namespace saunter {

inline constexpr std::int64_t usual_draw = 300;
inline constexpr std::int64_t largest_draw = 1'000'000;

struct DrawRequest {
  std::optional<std::int64_t> count;    // default: as before, or `usual_draw`
  std::optional<std::int64_t> seed;     // default: as before, or the crawl's
  bool replace = false;                 // give up an earlier draw, and its labels
  std::filesystem::path earlier_sheet;  // where that draw's sheet goes if the new one lacks some of its labels
  std::function<std::string(const CrawlRecord& record, const std::string& id, const std::string& handle)> profile_link;
};

struct Drawn {
  std::int64_t accounts = 0;
  std::int64_t labelled_but_left_out = 0;
};

// Draws accounts in proportion to weight, records the draw, and writes the sheet to label them in. A database has one
// draw: asked again, this writes the same sheet, with any labels so far.
Drawn draw_accounts(const std::filesystem::path& database, const DrawRequest& request, OutputFile& sheet);

// The sheet of a draw, as the user filled it in.
struct LabelSheet {
  void add_row(std::size_t line, std::string_view id, std::string_view handle, std::span<const std::string> cells);
  std::string origin(std::size_t line) const { return name + ":" + std::to_string(line); }

  std::string name;                   // of the file
  std::vector<std::string> headings;  // plain lower-case names; an empty one marks a column to pass over
  std::vector<std::size_t> lines;     // of each row
  TextColumn ids, handles;
  std::vector<TextColumn> columns;  // one for each heading
  bool commas_separate_cells = true;
  std::set<std::string> text_columns;         // to be read as text, whatever they hold
  std::map<std::string, std::string> blanks;  // by column: the label of a blank row that has no earlier one
  bool replace = false;  // whether earlier labels in these columns go; otherwise a blank keeps them
};

// Stores all of the sheet's labels or, with a UsageError, none. The counts include earlier imports.
std::vector<LabelColumn> import_labels(const std::filesystem::path& database, const LabelSheet& sheet);

}  // namespace saunter
