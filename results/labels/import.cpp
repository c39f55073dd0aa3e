#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "results/labels/label_values.hpp"
#include "results/labels/labels.hpp"
#include "results/render/document.hpp"
#include "storage/erasure/erasure.hpp"
#include "storage/schema/views.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_label_columns = 500;

// Finds the drawn account that a row of the sheet is about.
class DrawnDirectory {
 public:
  explicit DrawnDirectory(const SQLite::Database& db) : db_(db) {
    for (Sql row = drawn_names(db); row.next();) {
      by_id_.emplace(row.text(1), row.whole<AccountKey>(0));
      if (!row.text(2).empty()) by_handle_.emplace(row.text(2), row.whole<AccountKey>(0));
    }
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
    if (is_erased(db_, row.id)) return std::nullopt;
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

  const SQLite::Database& db_;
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

}  // namespace

std::vector<LabelColumn> import_labels(const std::filesystem::path& database, const LabelSheet& sheet) {
  SQLite::Database db = open_database(database, Access::write);
  WriteTransaction transaction{db};
  if (!read_draw(db)) throw UsageError("this database has no draw; `saunter draw` picks the accounts to label");
  const std::vector<std::size_t> columns = added_columns(db, sheet);
  const DrawnDirectory directory{db};
  std::vector<std::optional<AccountKey>> accounts;
  for (const LabelSheet::Row& row : sheet.rows) {
    const bool is_blank = std::ranges::all_of(columns, [&](std::size_t column) { return row.cells[column].empty(); });
    accounts.push_back(is_blank ? std::nullopt : directory.find(row));
  }
  std::vector<LabelColumn> imported;
  imported.reserve(columns.size());
  for (const std::size_t column : columns) {
    const std::string& name = sheet.headings[column];
    write_labels(db, name, values_by_account(sheet, column, accounts), sheet.replace);
    const LabelColumn& stored = imported.emplace_back(read_label_column(db, name));
    if (stored.texts == 0 || stored.texts == stored.labelled) continue;
    throw UsageError(fmt::format(
        "{0} would mix numbers and text with an earlier import; use --text {0} for both, or --replace", name));
  }
  create_views(db);
  transaction.commit();
  return imported;
}

}  // namespace saunter
