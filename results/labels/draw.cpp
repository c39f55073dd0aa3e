#include <fmt/core.h>

#include "base/errors.hpp"
#include "results/labels/labels.hpp"
#include "results/render/csv.hpp"
#include "storage/findings/findings.hpp"
#include "storage/schema/views.hpp"

namespace saunter {
namespace {

// Empty if the earlier draw is to be repeated.
std::optional<DrawSettings> settings_of_new_draw(const SQLite::Database& db, const CrawlRecord& record,
                                                 const DrawRequest& request) {
  const std::optional<DrawSettings> earlier = read_draw(db);
  const DrawSettings usual =
      earlier.value_or(DrawSettings{usual_draw, static_cast<std::int64_t>(record.plan.random_seed >> 1)});
  const DrawSettings wanted{request.count.value_or(usual.count), request.seed.value_or(usual.seed)};
  if (!earlier || request.replace) return wanted;
  if (wanted == *earlier) return std::nullopt;
  throw UsageError(
      fmt::format("the database has a draw with --count {} --seed {}, which someone may be labelling; "
                  "--replace gives it up for a new one",
                  earlier->count, earlier->seed));
}

std::int64_t write_sheet(const SQLite::Database& db, const CrawlRecord& record, const DrawRequest& request,
                         OutputFile& sheet) {
  Sql row = sheet_rows(db, record);
  const std::vector<std::string> names = row.column_names();
  sheet.text() += "\uFEFF";  // without it, Excel does not read UTF-8
  CsvWriter csv{sheet.text(), false};
  csv.write_headings(names);
  std::vector<Cell> cells(names.size());
  std::int64_t count = 0;
  for (; row.next(); ++count) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = row.value(static_cast<int>(i));
    const std::string link = request.profile_link(record, row.get<std::string>(0), row.get<std::string>(1));
    cells[2] = link;
    csv.write_row(cells);
    sheet.spill();
  }
  return count;
}

}  // namespace

Drawn draw_accounts(const std::filesystem::path& database, const DrawRequest& request, OutputFile& sheet) {
  SQLite::Database db = open_database(database, Access::write);
  const CrawlRecord record = require_crawl_record(db);
  const auto settings = settings_of_new_draw(db, record, request);
  if (!settings) {
    const std::int64_t rows = write_sheet(db, record, request, sheet);
    sheet.finish(false);
    return {rows};
  }

  WriteTransaction transaction{db};
  require_weighing(db);
  // Whether this one is kept is known only after the new draw.
  std::optional<OutputFile> earlier;
  if (!request.earlier_sheet.empty() && !label_names(db).empty()) {
    write_sheet(db, record, request, earlier.emplace(request.earlier_sheet, database));
  }
  write_draw(db, *settings);
  const std::int64_t left_out = count_undrawn_labelled(db);
  if (left_out > 0 && !earlier) {
    throw UsageError(
        fmt::format("{} labelled accounts are not in the new draw; with --out FILE, their sheet is saved too",
                    count_text(left_out)));
  }
  if (left_out > 0) earlier->finish(false);
  const std::int64_t rows = write_sheet(db, record, request, sheet);
  sheet.finish(false);
  // The old labels live on in the sheets. Alone they are no random part of the new draw.
  clear_labels(db);
  create_views(db);
  transaction.commit();
  return {rows, left_out};
}

}  // namespace saunter
