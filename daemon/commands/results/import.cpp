#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/units.hpp"
#include "config/files/table_file.hpp"
#include "daemon/commands/all.hpp"
#include "results/labels/labels.hpp"
#include "results/render/document.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_sheet_rows = 2'000'000;
constexpr std::size_t most_sheet_cells = 100'000'000;

// Without the apostrophe that marks a cell as text.
std::string_view unmarked(std::string_view cell) { return cell.substr(cell.starts_with('\'') ? 1 : 0); }

LabelSheet read_label_sheet(const std::string& file) {
  TableFile table{file, [](std::string_view name) { return name == "account_id" || name == "handle"; }};
  if (table.headings().empty()) {
    throw UsageError(
        fmt::format("{} has no column account_id or handle; keep the headings that `saunter draw` wrote", file));
  }
  LabelSheet sheet{.name = file, .headings = table.headings(), .commas_separate_cells = table.separator() == ','};
  const auto id = table.column({"account_id"});
  const auto handle = table.column({"handle"});
  std::vector<bool> lacks_heading(sheet.headings.size());
  // R and pandas save row numbers in a first column without a heading.
  for (std::size_t column = 1; column < lacks_heading.size(); ++column)
    lacks_heading[column] = sheet.headings[column].empty();
  table.each_row(
      [&](const TableRow& row) {
        for (std::size_t column = 0; column < lacks_heading.size(); ++column) {
          if (!lacks_heading[column] || row.cells[column].empty()) continue;
          lacks_heading[column] = false;
          table.fail(row.line,
                     fmt::format("column {} holds {} but has no heading", column + 1, shown(row.cells[column])));
        }
        sheet.add_row(row.line, id ? without_zero_fraction(unmarked(row.cells[*id])) : "",
                      handle ? unmarked(row.cells[*handle]) : "", row.cells);
      },
      {most_sheet_rows, most_sheet_cells});
  return sheet;
}

std::string column_named(const LabelSheet& sheet, std::string_view option, std::string_view name) {
  if (std::ranges::count(sheet.headings, heading_name(name)) > 0) return heading_name(name);
  throw UsageError(fmt::format("{} names {}, which is no column of the sheet", option, shown(name)));
}

int run_import(const Arguments& arguments) {
  LabelSheet sheet = read_label_sheet(arguments.text("FILE"));
  sheet.replace = arguments.has("--replace");
  for (const std::string& name : arguments.all("--text"))
    sheet.text_columns.insert(column_named(sheet, "--text", name));
  for (const std::string& given : arguments.all("--blank")) {
    const std::size_t equals = given.find('=');
    if (equals >= given.size() - 1) throw UsageError("--blank takes COLUMN=VALUE, such as bot=no or bot=NA");
    sheet.blanks[column_named(sheet, "--blank", given.substr(0, equals))] = given.substr(equals + 1);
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
           {"--blank", "What a column's blank cells mean, as COLUMN=VALUE; NA is unlabelled", Option::Kind::repeated},
           {"--replace", "Drop earlier labels in these columns, which blank cells otherwise keep", Option::Kind::flag}},
          run_import};
}

}  // namespace saunter
