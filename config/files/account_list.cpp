#include "config/files/account_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "base/spoilt_ids.hpp"
#include "base/units.hpp"
#include "config/files/table_file.hpp"

namespace saunter {
namespace {

constexpr TableLimit account_list_limit{1'000'000, 20'000'000};
constexpr std::string_view format_as_text = "take the ids from their source again, into a column formatted as text";

// What a column holds. Where there are several, the first of these that has a value in a row is read.
enum class Holding : std::uint8_t { id, handle, link, anything };

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<Holding> holding_under(std::string_view heading) {
  for (const std::string_view prefix : {"seed_", "twitter_", "x_", "weibo_", "bluesky_", "bsky_", "mastodon_",
                                        "github_", "gitea_", "account_", "user_", "author_", "profile_"}) {
    if (heading.starts_with(prefix) && !heading.starts_with("user_name")) heading.remove_prefix(prefix.size());
  }
  if (heading.ends_with('s')) heading.remove_suffix(1);
  if (is_among(heading, {"id", "id_str", "idstr", "uid", "did", "userid", "accountid"})) return Holding::id;
  if (is_among(heading, {"handle", "username", "user_name", "screen_name", "screenname", "login", "acct", "addres"})) {
    return Holding::handle;
  }
  if (is_among(heading, {"url", "link"})) return Holding::link;
  if (is_among(heading, {"seed", "account", "user", "profile"})) return Holding::anything;
  return std::nullopt;
}

bool is_marked_as_account(std::string_view entry) {
  return entry.starts_with('@') || entry.starts_with("did:") || entry.find("://") != std::string_view::npos;
}

// A cell without a comment after it, and without the marks that keep a spreadsheet from reading it as a number.
std::string_view entry_in(std::string_view cell) {
  cell = trim_blanks(cell.substr(0, std::min(cell.find(" #"), cell.find("\t#"))));
  if (cell.starts_with('=')) cell.remove_prefix(1);
  while (cell.starts_with('\'') || cell.starts_with('"')) cell.remove_prefix(1);
  while (cell.ends_with('\'') || cell.ends_with('"')) cell.remove_suffix(1);
  return without_zero_fraction(cell);
}

bool is_account_heading(std::string_view heading) { return holding_under(heading).has_value(); }

// What the cells of a column are like.
struct ColumnTally {
  std::size_t used = 0;
  std::size_t words = 0;
  std::size_t marked = 0;
  std::optional<std::uint64_t> last_number;
  bool numbers_the_rows = true;  // 1, 2, 3 or 0, 1, 2
};

struct TableTally {
  std::size_t rows = 0;
  std::size_t widest_line = 0;
  std::vector<ColumnTally> columns;

  void add(const TableRow& row) {
    ++rows;
    if (row.cells.size() > columns.size()) widest_line = row.line;
    columns.resize(std::max(columns.size(), row.cells.size()));
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
      ColumnTally& column = columns[index];
      const std::string_view entry = entry_in(row.cells[index]);
      const auto number = column.numbers_the_rows ? parse_whole(entry) : std::nullopt;
      column.numbers_the_rows = number && (column.last_number ? *number == *column.last_number + 1 : *number <= 1);
      column.last_number = number;
      if (entry.empty()) continue;
      ++column.used;
      if (entry.find(' ') == std::string_view::npos) ++column.words;
      if (is_marked_as_account(entry)) ++column.marked;
    }
  }
};

TableTally tally_of(const std::string& name, std::string_view text) {
  TableFile table{name, text, is_account_heading};
  TableTally tally;
  table.each_row([&](const TableRow& row) { tally.add(row); }, account_list_limit);
  return tally;
}

struct AccountColumn {
  std::size_t index = 0;
  Holding holding = Holding::anything;
  bool may_be_serial = false;  // nothing says whose ids these are, and the table holds other things
};

bool has_other_columns(const TableTally& tally) {
  return std::ranges::count_if(tally.columns, [](const ColumnTally& column) { return column.used > 0; }) > 1;
}

std::vector<AccountColumn> headed_columns(const TableFile& table, const TableTally& tally) {
  const auto bare_id = has_other_columns(tally) ? table.column({"id", "ids"}) : std::nullopt;
  std::vector<AccountColumn> columns, unannounced;
  for (std::size_t index = 0; index < tally.columns.size(); ++index) {
    const ColumnTally& column = tally.columns[index];
    if (const auto holding = holding_under(table.headings()[index])) {
      columns.push_back({index, *holding, index == bare_id});
    } else if (2 * column.marked > column.used) {
      unannounced.push_back({index});
    }
  }
  if (bare_id && columns.size() > 1 && tally.columns[*bare_id].numbers_the_rows) {
    std::erase_if(columns, [](AccountColumn column) { return column.may_be_serial; });
  }
  std::ranges::stable_sort(columns, {}, &AccountColumn::holding);
  if (columns.size() > 1 && columns[0].holding == columns[1].holding) {
    table.fail(table.heading_line(),
               fmt::format("both {} and {} could hold the accounts; rename or remove one",
                           table.headings()[columns[0].index], table.headings()[columns[1].index]));
  }
  // Handles under a heading of the user's own can still show that the ids are not those of accounts.
  if (columns.size() == 1 && columns[0].may_be_serial && !unannounced.empty()) columns.push_back(unannounced.front());
  return columns;
}

// Without headings, the accounts are in the only column that can hold them.
AccountColumn unheaded_column(const TableFile& table, const TableTally& tally) {
  for (const auto count : {&ColumnTally::marked, &ColumnTally::words, &ColumnTally::used}) {
    const auto full = std::ranges::find(tally.columns, tally.rows, count);
    const auto with_any = std::ranges::count_if(tally.columns, [&](const auto& column) { return column.*count > 0; });
    if (full == tally.columns.end() || with_any != 1) continue;
    return {static_cast<std::size_t>(full - tally.columns.begin()), Holding::anything, has_other_columns(tally)};
  }
  table.fail(tally.widest_line,
             "has several cells, and no heading says which is the account; put one account on each line, "
             "or the heading id, handle or url above their column");
}

// In a list without headings, a cell such as "user" must not turn the accounts above it into titles.
void refuse_accounts_among_titles(const TableFile& table) {
  for (const TableRow& title : table.titles()) {
    const std::string_view first = entry_in(title.cells.front());
    if (first.empty() || first.ends_with(':') || first.find(' ') != std::string_view::npos) continue;
    if (is_marked_as_account(first) || title.cells.size() == table.headings().size()) {
      table.fail(title.line, fmt::format("{} could be an account, but line {} looks like the headings; put # before a "
                                         "title, or @ before a handle that looks like a heading",
                                         shown(first), table.heading_line()));
    }
  }
}

NamedAccount::Column kind_of(Holding holding) {
  if (holding == Holding::id) return NamedAccount::Column::id;
  return holding == Holding::handle ? NamedAccount::Column::handle : NamedAccount::Column::unknown;
}

NamedAccount account_in(const TableFile& table, const TableRow& row, std::span<const AccountColumn> columns) {
  constexpr std::size_t longest_serial = 9;
  std::vector<AccountColumn> filled;
  std::ranges::copy_if(columns, std::back_inserter(filled), [&](AccountColumn column) {
    return column.index < row.cells.size() && !entry_in(row.cells[column.index]).empty();
  });
  if (filled.empty()) {
    table.fail(row.line, fmt::format("names no account under {}; fill that cell or remove the row",
                                     table.headings().at(columns.front().index)));
  }
  if (filled.size() > 1 && is_rewritten_id(entry_in(row.cells[filled.front().index]))) filled.erase(filled.begin());
  NamedAccount account = account_named(row.cells[filled.front().index], table.origin(row.line));
  const std::string word = heading_name(account.text);
  if (!is_marked_as_account(account.text) && (holding_under(word) || word == "total" || word == "name")) {
    table.fail(row.line, fmt::format("{} looks like a heading or a total; remove it, call the column id, handle or "
                                     "url, or put @ before it if it is a handle",
                                     shown(account.text)));
  }
  account.column = kind_of(filled.front().holding);
  account.may_be_serial =
      filled.front().may_be_serial && is_all_digits(account.text) && account.text.size() <= longest_serial;
  for (const AccountColumn other : std::span{filled}.subspan(1)) {
    account.other_names.push_back({std::string{entry_in(row.cells[other.index])}, kind_of(other.holding)});
  }
  return account;
}

// One id can end in zeros by chance, but not all of them; and among very many, some must.
void weigh_rounded_ids(std::span<NamedAccount> accounts) {
  constexpr std::size_t too_many_zeros = 6, very_many = 1000;
  const NamedAccount* example = nullptr;
  std::size_t exact = 0, rounded = 0, zeros = 0;
  double by_chance = 0;
  for (const NamedAccount& account : accounts) {
    if (!is_long_id(account.text)) continue;
    const std::size_t lost_digits = account.text.size() - spreadsheet_digits;
    by_chance += std::pow(0.1, static_cast<double>(lost_digits));
    ++(account.may_be_rounded ? rounded : exact);
    if (!account.may_be_rounded || !account.other_names.empty()) continue;
    zeros += lost_digits;
    if (example == nullptr) example = &account;
  }
  if (exact == 0 && zeros >= too_many_zeros) {
    throw UsageError(fmt::format("{}: a spreadsheet has rounded {} and the other long ids to 15 digits; {}",
                                 example->origin, shown(example->text), format_as_text));
  }
  // Ids that hold a time and a counter are often multiples of 16, and so end in zeros that much more often.
  if (exact < very_many || static_cast<double>(rounded) > 32 * by_chance) return;
  for (NamedAccount& account : accounts) account.may_be_rounded = false;
}

}  // namespace

NamedAccount account_named(std::string_view text, std::string origin) {
  const std::string_view entry = entry_in(text);
  if (is_rewritten_id(entry)) {
    throw UsageError(
        fmt::format("{}: {} is an id that a spreadsheet has rewritten as a number, which can lose digits; {}", origin,
                    shown(entry), format_as_text));
  }
  const bool is_marked_as_text = !trim_blanks(text).starts_with(entry);
  return {.text = std::string{entry},
          .origin = std::move(origin),
          .may_be_rounded = looks_rounded(entry) && !is_marked_as_text};
}

std::vector<NamedAccount> parse_account_list(const std::string& name, std::string_view text) {
  TableFile table{name, text, is_account_heading};
  refuse_accounts_among_titles(table);
  const TableTally tally = tally_of(name, text);
  if (tally.rows == 0) return {};
  const auto columns =
      table.headings().empty() ? std::vector{unheaded_column(table, tally)} : headed_columns(table, tally);
  std::vector<NamedAccount> accounts;
  accounts.reserve(tally.rows);
  table.each_row([&](const TableRow& row) { accounts.push_back(account_in(table, row, columns)); });
  weigh_rounded_ids(accounts);
  return accounts;
}

}  // namespace saunter
