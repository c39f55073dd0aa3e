#include "config/files/account_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "base/units.hpp"
#include "config/files/table_file.hpp"

namespace saunter {
namespace {

constexpr std::size_t account_list_limit = 1'000'000;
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

struct AccountColumn {
  std::size_t index = 0;
  Holding holding = Holding::anything;
};

// An "id" column that runs 1, 2, 3 beside a column of handles numbers the rows.
bool numbers_the_rows(std::span<const TableRow> rows, std::size_t index) {
  std::uint64_t expected = !rows.empty() && rows.front().cells[index] == "0" ? 0 : 1;
  return std::ranges::all_of(rows, [&](const TableRow& row) { return parse_whole(row.cells[index]) == expected++; });
}

std::vector<AccountColumn> headed_columns(const TableFile& table, std::span<const TableRow> rows) {
  std::vector<AccountColumn> columns;
  for (std::size_t index = 0; index < table.headings().size(); ++index) {
    if (const auto holding = holding_under(table.headings()[index])) columns.push_back({index, *holding});
  }
  if (columns.size() > 1) {
    std::erase_if(columns, [&](AccountColumn column) {
      return table.headings()[column.index] == "id" && numbers_the_rows(rows, column.index);
    });
  }
  std::ranges::stable_sort(columns, {}, &AccountColumn::holding);
  if (columns.size() > 1 && columns[0].holding == columns[1].holding) {
    table.fail(table.heading_line(),
               fmt::format("both {} and {} could hold the accounts; rename or remove one",
                           table.headings()[columns[0].index], table.headings()[columns[1].index]));
  }
  return columns;
}

// Without headings, the accounts are in the only column that can hold them.
AccountColumn unheaded_column(const TableFile& table, std::span<const TableRow> rows) {
  const auto& widest = *std::ranges::max_element(rows, {}, [](const TableRow& row) { return row.cells.size(); });
  std::vector<std::size_t> used(widest.cells.size()), words(used), marked(used);
  for (const TableRow& row : rows) {
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
      const std::string_view entry = entry_in(row.cells[index]);
      if (entry.empty()) continue;
      ++used[index];
      if (entry.find(' ') == std::string_view::npos) ++words[index];
      if (is_marked_as_account(entry)) ++marked[index];
    }
  }
  for (const auto* counts : {&marked, &words, &used}) {
    const auto full = std::ranges::find(*counts, rows.size());
    const auto columns_with_any = std::ranges::count_if(*counts, [](std::size_t count) { return count > 0; });
    if (full != counts->end() && columns_with_any == 1) return {static_cast<std::size_t>(full - counts->begin())};
  }
  table.fail(widest.line,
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

NamedAccount account_in(const TableFile& table, const TableRow& row, std::span<const AccountColumn> columns) {
  for (const auto [index, holding] : columns) {
    const std::string_view entry = entry_in(row.cells[index]);
    if (entry.empty()) continue;
    const std::string word = heading_name(entry);
    if (!is_marked_as_account(entry) && (holding_under(word) || word == "total" || word == "name")) {
      table.fail(row.line, fmt::format("{} looks like a heading or a total; remove it, call the column id, handle or "
                                       "url, or put @ before it if it is a handle",
                                       shown(entry)));
    }
    NamedAccount account{.text = std::string{entry}, .origin = table.origin(row.line)};
    if (holding == Holding::id) account.column = NamedAccount::Column::id;
    if (holding == Holding::handle) account.column = NamedAccount::Column::handle;
    refuse_spoilt_id(account);
    return account;
  }
  table.fail(row.line, fmt::format("names no account under {}; fill that cell or remove the row",
                                   table.headings()[columns.front().index]));
}

// A spreadsheet keeps 15 digits of a number. One id can end in zeros by chance, but not all of them.
void refuse_rounded_ids(std::span<const NamedAccount> accounts) {
  constexpr std::size_t kept_digits = 15, too_many_zeros = 6;
  const NamedAccount* example = nullptr;
  std::size_t zeros = 0;
  for (const NamedAccount& account : accounts) {
    if (account.text.size() <= kept_digits || !is_all_digits(account.text)) continue;
    if (account.text.find_first_not_of('0', kept_digits) != std::string::npos) return;
    zeros += account.text.size() - kept_digits;
    if (example == nullptr) example = &account;
  }
  if (zeros < too_many_zeros) return;
  throw UsageError(fmt::format("{}: a spreadsheet has rounded {} and the other long ids to 15 digits; {}",
                               example->origin, shown(example->text), format_as_text));
}

}  // namespace

void refuse_spoilt_id(const NamedAccount& account) {
  const std::string_view text = account.text;
  if (text.empty() || !is_all_digits(text.substr(0, 1))) return;
  // "1e5" and "1e-5" can be handles; "1.2e5" and "1e+5" cannot.
  const bool is_number = text.find_first_not_of("0123456789.,' Ee+") == std::string_view::npos;
  if (!is_number || text.find_first_of(".,' +") == std::string_view::npos) return;
  throw UsageError(
      fmt::format("{}: {} is an id that a spreadsheet has rewritten as a number, which can lose digits; {}",
                  account.origin, shown(text), format_as_text));
}

std::vector<NamedAccount> parse_account_list(const std::string& name, std::string_view text) {
  TableFile table{name, text, [](std::string_view heading) { return holding_under(heading).has_value(); }};
  refuse_accounts_among_titles(table);
  std::vector<TableRow> rows;
  std::size_t cells = 0;
  while (const TableRow* row = table.next()) {
    cells += row->cells.size();
    if (rows.size() == account_list_limit || cells > 20 * account_list_limit) {
      table.fail(row->line, "is past the limit of 1,000,000 accounts or 20,000,000 cells");
    }
    rows.push_back(*row);
  }
  if (rows.empty()) return {};

  const auto columns =
      table.headings().empty() ? std::vector{unheaded_column(table, rows)} : headed_columns(table, rows);
  std::vector<NamedAccount> accounts;
  accounts.reserve(rows.size());
  for (const TableRow& row : rows) accounts.push_back(account_in(table, row, columns));
  refuse_rounded_ids(accounts);
  return accounts;
}

}  // namespace saunter
