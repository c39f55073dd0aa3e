#include "results/labels/draw.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <queue>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "results/export/export_rows.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

struct DrawSettings {
  std::int64_t count = 0;
  std::int64_t seed = 0;

  bool operator==(const DrawSettings&) const = default;
};

struct DrawnAccount {
  double priority = 0;
  std::int64_t account = 0;
  double size = 0;
  double chance = 1;

  bool operator>(const DrawnAccount& other) const { return priority > other.priority; }
};

// Each account has its own fixed numbers, so a larger draw holds a smaller one. The walkers use the low streams.
Rng numbers_for(std::int64_t seed, std::int64_t account) {
  constexpr std::uint64_t stream_of_draws = 0x6472'6177'0000'0000;
  return {static_cast<std::uint64_t>(seed), stream_of_draws, static_cast<std::uint64_t>(account)};
}

// Priority sampling (Duffield, Lund and Thorup 2007): one pass, no repeats, and unbiased with these chances.
// The accounts come back in random order.
std::vector<DrawnAccount> choose_by_priority(const SQLite::Database& db, std::int64_t count, std::int64_t seed) {
  std::priority_queue<DrawnAccount, std::vector<DrawnAccount>, std::greater<>> highest;
  double threshold = 0;
  SQLite::Statement row{db, "SELECT account, abs(weight) FROM weighted WHERE weight <> 0"};
  while (row.executeStep()) {
    DrawnAccount next{.account = row.getColumn(0).getInt64(), .size = row.getColumn(1).getDouble()};
    next.priority = next.size / (1 - numbers_for(seed, next.account).unit());
    if (next.priority <= threshold) continue;
    highest.push(next);
    if (std::ssize(highest) <= count) continue;
    threshold = highest.top().priority;
    highest.pop();
  }
  std::vector<DrawnAccount> drawn;
  for (; !highest.empty(); highest.pop()) {
    DrawnAccount& account = drawn.emplace_back(highest.top());
    if (account.size < threshold) account.chance = account.size / threshold;
  }
  Rng rng = numbers_for(seed, -1);
  for (std::size_t left = drawn.size(); left > 1; --left) std::swap(drawn[left - 1], drawn[rng.below(left)]);
  return drawn;
}

void record_draw(SQLite::Database& db, const DrawSettings& settings) {
  require_sample(db);
  db.exec("DELETE FROM draw; DELETE FROM drawn");
  Sql{db, "INSERT INTO draw SELECT *, ?, ? FROM weighing"}.with(settings.count, settings.seed).run();
  Sql insert{db, "INSERT INTO drawn SELECT account, ?, ?, weight, shift, packed FROM weighted WHERE account = ?"};
  std::int64_t place = 0;
  for (const DrawnAccount& drawn : choose_by_priority(db, settings.count, settings.seed)) {
    insert.with(place++, drawn.chance, drawn.account).run();
  }
}

// Empty if the earlier draw is to be repeated.
std::optional<DrawSettings> settings_of_new_draw(const SQLite::Database& db, const CrawlRecord& record,
                                                 const DrawRequest& request) {
  std::optional<DrawSettings> earlier;
  Sql{db, "SELECT asked, seed FROM draw"}.each_row([&](const Sql& row) { earlier = {row.whole(0), row.whole(1)}; });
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
  std::vector<std::string> names{"account_id", "handle", "link", "followers", "following"};
  std::string fields;
  for (std::size_t i = 0; i < record.fields.size(); ++i) fields += ", " + field_sql(i);
  names.insert(names.end(), record.fields.begin(), record.fields.end());
  for (std::string& name : label_names(db)) names.push_back(std::move(name));

  sheet.text() += "\uFEFF";  // without it, Excel does not read UTF-8
  CsvWriter csv{sheet.text(), false};
  csv.write_headings(names);
  SQLite::Statement row{db,
                        fmt::format("SELECT a.id, a.handle, NULL, a.followers, a.following{}{} FROM drawn d, account a "
                                    "WHERE a.key = d.account AND {} ORDER BY d.place",
                                    fields, label_columns_sql(db), is_public_sql())};
  std::vector<Cell> cells(names.size());
  std::int64_t count = 0;
  for (; row.executeStep(); ++count) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cell_of(row.getColumn(static_cast<int>(i)));
    const std::string link = request.profile_link(record, row.getColumn(0).getString(), row.getColumn(1).getString());
    cells[2] = link;
    csv.write_row(cells);
    sheet.spill();
  }
  sheet.finish();
  return count;
}

}  // namespace

std::int64_t draw_accounts(const std::filesystem::path& database, const DrawRequest& request, OutputFile& sheet) {
  SQLite::Database db = open_to_change(database);
  const CrawlRecord record = require_crawl_record(db);
  const auto settings = settings_of_new_draw(db, record, request);
  if (!settings) return write_sheet(db, record, request, sheet);

  WriteTransaction transaction{db};
  record_draw(db, *settings);
  const std::int64_t rows = write_sheet(db, record, request, sheet);
  // The old labels live on in the new sheet. Alone they are no random part of the new draw.
  db.exec("DELETE FROM label; DELETE FROM label_column");
  create_views(db);
  transaction.commit();
  return rows;
}

}  // namespace saunter
