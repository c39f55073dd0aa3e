#include "results/labels/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "results/crawl_reader.hpp"
#include "results/labels/label_values.hpp"
#include "results/render/document.hpp"
#include "storage/erasure/id_hasher.hpp"
#include "storage/findings/findings.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_label_columns = 500;

// Finds the drawn account that a row of the sheet is about.
class DrawnDirectory {
 public:
  explicit DrawnDirectory(const SQLite::Database& db) : db_(db), hash_id_(db) {
    Sql{db, "SELECT key, id, lower(handle) FROM drawn JOIN account ON key = account WHERE id IS NOT NULL"}.each_row(
        [&](const Sql& row) {
          by_id_.emplace(row.text(1), row.whole<AccountKey>(0));
          if (!row.text(2).empty()) by_handle_.emplace(row.text(2), row.whole<AccountKey>(0));
        });
  }

  // Empty for an account that has been erased since.
  std::optional<AccountKey> find(const LabelSheet::Row& row) const {
    const std::string handle = ascii_lower(row.handle.substr(row.handle.starts_with('@') ? 1 : 0));
    std::optional<AccountKey> named;
    if (by_handle_.count(handle) == 1) named = by_handle_.find(handle)->second;
    if (const auto found = by_id_.find(row.id); found != by_id_.end()) {
      if (named.value_or(found->second) == found->second) return found->second;
      refuse(row, "the id and the handle are those of different accounts; was one column sorted without the others?");
    }
    // A spreadsheet keeps only 15 digits of an id.
    if (named) return named;
    if (!row.id_fault.empty()) throw UsageError(row.id_fault);
    if (is_erased(row.id)) return std::nullopt;
    if (row.id.empty() && row.handle.empty()) refuse(row, "this row has labels, but names no account");
    const bool may_be_rounded = row.id.size() > 15 && row.id.ends_with('0');
    refuse(row, fmt::format("\"{}\" is not in this database's draw; {}", row.id.empty() ? row.handle : row.id,
                            may_be_rounded ? "a spreadsheet may have rounded the id, so keep the handle column"
                                           : "only accounts from `saunter draw` can be given weights"));
  }

 private:
  [[noreturn]] static void refuse(const LabelSheet::Row& row, std::string_view cause) {
    throw UsageError(printable(fmt::format("{}: {}", row.origin, cause)));
  }

  bool is_erased(const std::string& id) const {
    bool found = false;
    Sql{db_, "SELECT 1 FROM account WHERE mark = ?"}.with(hash_id_(id)).each_row([&](const Sql&) { found = true; });
    return found;
  }

  const SQLite::Database& db_;
  IdHasher hash_id_;
  std::map<std::string, AccountKey, std::less<>> by_id_;
  std::multimap<std::string, AccountKey, std::less<>> by_handle_;
};

// The places of the columns that the user added and filled in.
std::vector<std::size_t> added_columns(const SQLite::Database& db, const LabelSheet& sheet) {
  std::set<std::string> ours{"", "account_id", "handle", "link", "followers", "following"};
  for (const std::string& field : require_crawl_record(db).fields) ours.insert(field);
  const std::set<std::string> taken{"weight", "visitable", "created_at", "posts", "verified", "protected"};
  const bool is_export = std::ranges::count(sheet.headings, "visitable") > 0;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < sheet.headings.size(); ++place) {
    const std::string& name = sheet.headings[place];
    const bool is_taken = taken.contains(name) || name.starts_with("replicate_") || name.starts_with("saunter_");
    if (ours.contains(name) || (is_taken && is_export)) continue;
    if (std::ranges::all_of(sheet.rows, [&](const LabelSheet::Row& row) { return row.cells[place].empty(); })) continue;
    if (is_taken) throw UsageError(fmt::format("the sample has its own column {0}; rename yours, say to my_{0}", name));
    places.push_back(place);
  }
  if (places.empty()) throw UsageError("the sheet has no labels; add a column with a heading, and fill it in");
  if (places.size() + label_names(db).size() > most_label_columns) {
    throw UsageError(fmt::format("a database can hold at most {} columns of labels", most_label_columns));
  }
  return places;
}

std::int64_t place_of_label(SQLite::Database& db, const std::string& name) {
  std::int64_t place = 0;
  Sql{db, "INSERT INTO label_column(name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING place"}
      .with(name)
      .each_row([&](const Sql& row) { place = row.whole(0); });
  return place;
}

std::map<AccountKey, LabelValue> values_by_account(const LabelSheet& sheet, std::size_t column,
                                                   const std::vector<std::optional<AccountKey>>& accounts) {
  const std::string& name = sheet.headings[column];
  std::vector<LabelCell> cells;
  std::vector<AccountKey> owners;
  for (std::size_t i = 0; i < sheet.rows.size(); ++i) {
    if (!accounts[i] || sheet.rows[i].cells[column].empty()) continue;
    cells.push_back({sheet.rows[i].cells[column], sheet.rows[i].origin});
    owners.push_back(*accounts[i]);
  }
  const auto values = read_label_values(name, cells, sheet.text_columns.contains(name), sheet.commas_separate_cells);
  std::map<AccountKey, LabelValue> by_account;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (by_account.try_emplace(owners[i], values[i]).first->second == values[i]) continue;
    throw UsageError(fmt::format("{}: an earlier row gives this account another {}", cells[i].origin, name));
  }
  return by_account;
}

ImportedColumn store_column(SQLite::Database& db, const std::string& name,
                            const std::map<AccountKey, LabelValue>& values, bool replace) {
  const std::int64_t place = place_of_label(db, name);
  if (replace) Sql{db, "DELETE FROM label WHERE place = ?"}.with(place).run();
  Sql erase{db, "DELETE FROM label WHERE account = ? AND place = ?"};
  SQLite::Statement insert{db,
                           "REPLACE INTO label VALUES (?1, ?2, iif(?3 = CAST(?3 AS INTEGER) AND typeof(?3) = 'real', "
                           "CAST(?3 AS INTEGER), ?3))"};
  for (const auto& [account, value] : values) {
    if (std::holds_alternative<std::monostate>(value)) {
      erase.with(account, place).run();
      continue;
    }
    insert.bind(1, static_cast<std::int64_t>(account));
    insert.bind(2, place);
    if (const auto* number = std::get_if<double>(&value)) insert.bind(3, *number);
    if (const auto* text = std::get_if<std::string>(&value)) insert.bind(3, *text);
    insert.exec();
    insert.reset();
  }
  ImportedColumn column{.name = name};
  Sql{db, "SELECT count(*), total(typeof(value) = 'text'), (SELECT count(*) FROM drawn) FROM label WHERE place = ?"}
      .with(place)
      .each_row([&](const Sql& row) {
        column = {name, row.whole(1) > 0, row.whole(0), row.whole(2)};
        if (!column.is_text || row.whole(1) == column.labelled) return;
        throw UsageError(
            fmt::format("{0} would mix numbers and text with an earlier import; use --text {0} for both, "
                        "or --replace",
                        name));
      });
  return column;
}

}  // namespace

std::vector<ImportedColumn> import_labels(const std::filesystem::path& database, const LabelSheet& sheet) {
  SQLite::Database db = open_to_change(database);
  WriteTransaction transaction{db};
  if (!read_weighing(db, Frame::labels)) {
    throw UsageError("this database has no draw; `saunter draw` picks the accounts to label");
  }
  const std::vector<std::size_t> columns = added_columns(db, sheet);
  const DrawnDirectory directory{db};
  std::vector<std::optional<AccountKey>> accounts;
  for (const LabelSheet::Row& row : sheet.rows) {
    const bool is_blank = std::ranges::all_of(columns, [&](std::size_t column) { return row.cells[column].empty(); });
    accounts.push_back(is_blank ? std::nullopt : directory.find(row));
  }
  std::vector<ImportedColumn> imported;
  imported.reserve(columns.size());
  for (const std::size_t column : columns) {
    imported.push_back(
        store_column(db, sheet.headings[column], values_by_account(sheet, column, accounts), sheet.replace));
  }
  create_views(db);
  transaction.commit();
  return imported;
}

}  // namespace saunter
