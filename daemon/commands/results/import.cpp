#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/units.hpp"
#include "config/files/account_list.hpp"
#include "config/files/table_file.hpp"
#include "daemon/commands/all.hpp"
#include "results/labels/labels.hpp"
#include "results/render/document.hpp"

namespace saunter {
namespace {

std::string fault_of_id(const LabelSheet::Row& row) {
  try {
    refuse_spoilt_id({row.id, NamedAccount::Column::id, row.origin});
    return {};
  } catch (const UsageError& error) {
    return error.what();
  }
}

// Without the apostrophe that marks a cell as text.
std::string_view unmarked(std::string_view cell) { return cell.substr(cell.starts_with('\'') ? 1 : 0); }

LabelSheet read_label_sheet(const std::string& file) {
  TableFile table{file, [](std::string_view name) { return name == "account_id" || name == "handle"; }};
  if (table.headings().empty()) {
    throw UsageError(
        fmt::format("{} has no column account_id or handle; keep the headings that `saunter draw` wrote", file));
  }
  LabelSheet sheet{.headings = table.headings(), .commas_separate_cells = table.separator() == ','};
  const auto id = table.column({"account_id"});
  const auto handle = table.column({"handle"});
  while (const TableRow* cells = table.next()) {
    LabelSheet::Row row{.origin = table.origin(cells->line), .cells = cells->cells};
    if (id) row.id = without_zero_fraction(unmarked(row.cells[*id]));
    if (handle) row.handle = unmarked(row.cells[*handle]);
    row.id_fault = fault_of_id(row);
    // R and pandas save row numbers in a first column without a heading.
    for (std::size_t column = 1; column < sheet.headings.size(); ++column) {
      if (!sheet.headings[column].empty() || row.cells[column].empty()) continue;
      table.fail(cells->line,
                 fmt::format("column {} holds {} but has no heading", column + 1, shown(row.cells[column])));
    }
    sheet.rows.push_back(std::move(row));
  }
  return sheet;
}

int run_import(const Arguments& arguments) {
  LabelSheet sheet = read_label_sheet(arguments.text("FILE"));
  sheet.replace = arguments.has("--replace");
  for (const std::string& name : arguments.all("--text")) {
    if (std::ranges::count(sheet.headings, heading_name(name)) == 0) {
      throw UsageError(fmt::format("--text names {}, which is no column of the sheet", shown(name)));
    }
    sheet.text_columns.insert(heading_name(name));
  }
  Table table{.head = {"Column", "Holds", "Labelled", "Drawn"}, .align = "ll"};
  for (const LabelColumn& column : import_labels(arguments.text("DB"), sheet)) {
    table.rows.push_back(
        {column.name, column.texts > 0 ? "text" : "numbers", count_text(column.labelled), count_text(column.drawn)});
  }
  fmt::print("{}", plain_text(table));
  return 0;
}

}  // namespace

Command import_command() {
  return {"import",
          "Bring labels back from the sheet of a draw, as columns for estimate",
          {{"DB", "The crawl's database", Option::Kind::required},
           {"FILE", "The sheet, saved as CSV", Option::Kind::required},
           {"--text", "A column to read as text, even where it holds numbers or yes and no", Option::Kind::repeated},
           {"--replace", "Drop earlier labels in these columns, which blank cells otherwise keep", Option::Kind::flag}},
          run_import};
}

}  // namespace saunter
