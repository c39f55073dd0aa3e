#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "base/faults.hpp"
#include "results/labels/drawn_directory.hpp"
#include "results/labels/label_values.hpp"
#include "results/labels/labels.hpp"
#include "results/render/document.hpp"
#include "storage/schema/views.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_label_columns = 500;

using Labels = std::map<AccountKey, LabelValue>;
using RowAccounts = std::vector<std::optional<DrawnAccount>>;

// The places of the columns that the user added and filled in.
std::vector<std::size_t> added_columns(const SQLite::Database& db, const LabelSheet& sheet) {
  std::set<std::string> ours{"", "account_id", "handle", "link", "followers", "following"};
  for (const std::string& field : require_crawl_record(db).fields) ours.insert(field);
  const std::set<std::string> taken{"weight", "visitable", "created_at", "posts", "verified", "protected"};
  const bool is_export = std::ranges::count(sheet.headings, "visitable") > 0;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < sheet.columns.size(); ++place) {
    const std::string& name = sheet.headings[place];
    const bool is_taken = taken.contains(name) || name.starts_with("replicate_") || name.starts_with("saunter_");
    if (ours.contains(name) || (is_taken && is_export)) continue;
    if (sheet.columns[place].is_blank()) continue;
    if (is_taken) throw UsageError(fmt::format("the sample has its own column {0}; rename yours, say to my_{0}", name));
    places.push_back(place);
  }
  if (places.empty()) throw UsageError("the sheet has no labels; add a column with a heading, and fill it in");
  std::set<std::string> all;
  for (const std::string& name : label_names(db)) all.insert(name);
  for (const std::size_t place : places) all.insert(sheet.headings[place]);
  if (all.size() > most_label_columns) {
    throw UsageError(fmt::format("a database can hold at most {} columns of labels", most_label_columns));
  }
  return places;
}

// A row without labels may name anybody.
RowAccounts accounts_of_rows(const SQLite::Database& db, const LabelSheet& sheet, std::span<const std::size_t> columns,
                             Faults& faults) {
  std::vector<bool> has_labels(sheet.lines.size());
  for (const std::size_t column : columns) {
    const auto cells = sheet.columns[column].cells();
    for (std::size_t row = 0; row < cells.size(); ++row) has_labels[row] = has_labels[row] || !cells[row].empty();
  }
  const DrawnDirectory directory{db};
  const auto ids = sheet.ids.cells(), handles = sheet.handles.cells();
  RowAccounts accounts(ids.size());
  for (std::size_t row = 0; row < ids.size() && !faults.is_full(); ++row) {
    const auto [account, fault] = directory.find(ids[row], handles[row]);
    accounts[row] = account;
    if (has_labels[row] && !fault.empty())
      faults.add(printable(fmt::format("{}: {}", sheet.origin(sheet.lines[row]), fault)));
  }
  return accounts;
}

// People tick the yeses and leave the rest. Taken as unlabelled, those blanks would make every account a yes.
void refuse_ambiguous_blanks(const std::string& name, const std::map<std::int64_t, LabelValue>& by_place,
                             const std::set<std::int64_t>& blanks) {
  std::set<LabelValue> values;
  for (const auto& entry : by_place) values.insert(entry.second);
  if (blanks.empty() || values.empty()) return;
  const auto* text = std::get_if<std::string>(&*values.rbegin());
  const bool is_tick = values.size() == 1 && (text == nullptr || text->size() <= 3);
  const bool are_notes = text != nullptr && !is_tick && by_place.size() < 3 * values.size();
  const bool has_one_answer = values.size() == 1 && *values.begin() != LabelValue{0.0};
  const auto gaps =
      std::distance(blanks.upper_bound(by_place.begin()->first), blanks.upper_bound(by_place.rbegin()->first));
  if (are_notes || (!has_one_answer && 3 * gaps <= std::ssize(by_place))) return;
  throw UsageError(printable(fmt::format(
      "{0} has {1} labels, {2}, and {3} blanks. A blank could be an answer, such as no, or an account that nobody has "
      "judged. Fill them in, or say which with --blank {0}=no or --blank {0}=NA",
      name, count_text(std::ssize(by_place)), has_one_answer ? "all the same" : "with many rows skipped between them",
      count_text(std::ssize(blanks)))));
}

// Where a blank is a no, a tick is a yes.
std::string_view spelt_out(std::string_view cell, std::string_view blank) {
  const bool is_tick = cell == "x" || cell == "X" || cell == "\u2713" || cell == "\u2714";
  return cell.empty() ? blank : is_tick && blank == "no" ? "yes" : cell;
}

Labels labels_in_column(const SQLite::Database& db, const LabelSheet& sheet, std::size_t column,
                        const RowAccounts& accounts) {
  const std::string& name = sheet.headings[column];
  const auto texts = sheet.columns[column].cells();
  Labels known = sheet.replace ? Labels{} : read_labels(db, name);
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (accounts[row] && !texts[row].empty()) known[accounts[row]->key];
  }
  const auto meaning = sheet.blanks.find(name);
  std::vector<LabelCell> cells;
  std::vector<AccountKey> owners;
  std::set<std::int64_t> blanks;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (!accounts[row] || (texts[row].empty() && known.contains(accounts[row]->key))) continue;
    if (texts[row].empty() && meaning == sheet.blanks.end()) {
      blanks.insert(accounts[row]->place);
      continue;
    }
    cells.push_back(
        {meaning == sheet.blanks.end() ? texts[row] : spelt_out(texts[row], meaning->second), sheet.lines[row]});
    owners.push_back(accounts[row]->key);
  }

  auto values = read_label_values(sheet, name, cells);
  Labels labels;
  Faults faults;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (const auto earlier = labels.find(owners[i]); earlier == labels.end()) {
      labels.emplace(owners[i], std::move(values[i]));
    } else if (earlier->second != values[i]) {
      faults.add(fmt::format("{}: an earlier row gives this account another {}", sheet.origin(cells[i].line), name));
    }
  }
  faults.refuse();
  if (blanks.empty()) return labels;

  std::map<std::int64_t, LabelValue> by_place;
  for (const auto& account : accounts) {
    if (!account || !known.contains(account->key)) continue;
    const LabelValue& value = labels.contains(account->key) ? labels[account->key] : known[account->key];
    if (!std::holds_alternative<std::monostate>(value)) by_place[account->place] = value;
  }
  refuse_ambiguous_blanks(name, by_place, blanks);
  return labels;
}

}  // namespace

void LabelSheet::add_row(std::size_t line, std::string_view id, std::string_view handle,
                         std::span<const std::string> cells) {
  lines.push_back(line);
  ids.push_back(id);
  handles.push_back(handle);
  columns.resize(headings.size());
  for (std::size_t column = 0; column < columns.size(); ++column) columns[column].push_back(cells[column]);
}

std::vector<LabelColumn> import_labels(const std::filesystem::path& database, const LabelSheet& sheet) {
  SQLite::Database db = open_database(database, Access::write);
  WriteTransaction transaction{db};
  if (!read_draw(db)) throw UsageError("this database has no draw; `saunter draw` picks the accounts to label");
  const std::vector<std::size_t> columns = added_columns(db, sheet);
  Faults faults;
  const RowAccounts accounts = accounts_of_rows(db, sheet, columns, faults);
  std::vector<LabelColumn> imported;
  for (const std::size_t column : columns) {
    const std::string& name = sheet.headings[column];
    if (!faults.attempt(
            [&] { write_labels(db, name, labels_in_column(db, sheet, column, accounts), sheet.replace); })) {
      continue;
    }
    const LabelColumn& stored = imported.emplace_back(read_label_column(db, name));
    if (stored.texts == 0 || stored.texts == stored.labelled) continue;
    faults.add(fmt::format(
        "{0} would mix numbers and text with an earlier import; use --text {0} for both, or --replace", name));
  }
  faults.refuse();
  create_views(db);
  transaction.commit();
  return imported;
}

}  // namespace saunter
