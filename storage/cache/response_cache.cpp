#include "storage/cache/response_cache.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/ascii.hpp"
#include "storage/sqlite/packed_numbers.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

// One statement for several rows saves most of SQLite's work for each.
constexpr std::size_t rows_in_an_insert = 16;

constexpr int proven_places_kept = 4;

std::string proven_place_name(bool of_register, int number) {
  return fmt::format("proven_{}_{}", of_register ? "run" : "probe", number);
}

// SQLite's functions, and so the views, would end the text there.
std::string without_nulls(std::string text) {
  for (auto at = text.find('\0'); at != std::string::npos; at = text.find('\0', at)) text.replace(at, 1, "\uFFFD");
  return text;
}

std::string account_insert(std::string_view verb, std::size_t rows) {
  return fmt::format(
      "{} INTO account(key, id, followers, following, state, mark, handle, fetched_at, created_at, posts, verified, "
      "protected, fields) VALUES {}",
      verb, fmt::join(std::vector<std::string_view>(rows, "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"), ", "));
}

std::optional<std::string_view> text_or_null(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional<std::string_view>{text};
}

std::string packed_keys(std::span<const AccountKey> accounts) {
  PackedNumbers packed;
  for (const AccountKey account : accounts) packed.add(index_of(account));
  return packed.text();
}

std::optional<AccountKey> first_key(Sql& query) {
  std::optional<AccountKey> key;
  query.each_row([&](const Sql& row) { key = row.whole<AccountKey>(0); });
  return key;
}

}  // namespace

ResponseCache::ResponseCache(SQLite::Database& db, std::uint32_t max_degree)
    : db_(db),
      hash_id_(db),
      graph_(db, max_degree),
      select_account_(db, "SELECT id, handle, followers, following, created_at FROM account WHERE key = ?"),
      select_list_(db, "SELECT outcome, length, cursor, restarts FROM list WHERE account = ? AND direction = ?"),
      write_account_(db, account_insert("REPLACE", 1)),
      // OR FAIL spares the journal that would let this statement alone be undone.
      write_accounts_(db, account_insert("INSERT OR FAIL", rows_in_an_insert)),
      write_page_(db, "INSERT INTO page VALUES (?, ?, ?)"),
      write_list_(db, "REPLACE INTO list VALUES (?, ?, ?, ?, ?, ?)"),
      write_probe_(db, "REPLACE INTO probe VALUES (?, ?)"),
      select_run_(db, "SELECT positions_read, members FROM register_run WHERE mark = ?"),
      write_run_(db, "REPLACE INTO register_run VALUES (?, ?, ?)") {
  BlockVector<std::uint64_t> marks;
  graph_.load_profiles(db, [&](const Sql& row) {
    marks.push_back(graph_.is_anonymous(key_at(marks.size())) ? row.whole<std::uint64_t>(0) : hash_id_(row.text(0)));
  });
  index_ = AccountIndex(std::move(marks));
  Sql(db, "SELECT position, account FROM probe").each_row([&](const Sql& row) {
    probed_[row.whole<std::uint64_t>(0)] = row.is_null(1) ? no_account : row.whole<AccountKey>(1);
  });
  Sql(db, "SELECT place, account FROM seed").each_row([&](const Sql& row) {
    seeds_[row.whole<std::uint64_t>(0)] = row.whole<AccountKey>(1);
  });
  top_position_ = parse_whole(read_meta(db, "extent").value_or(""));
  register_size_ = parse_whole(read_meta(db, "register_size").value_or(""));
  counts_trail_ = read_meta(db, "counts_trail").has_value();
  tolerated_failures_ = std::stoll(read_meta(db, "tolerated_failures").value_or("1"));
}

std::uint64_t ResponseCache::mark_of(std::uint64_t position) const {
  return hash_id_(fmt::format_int(position).c_str());
}

std::uint64_t ResponseCache::mark_of(const RegisterBlock& block) const {
  return hash_id_(fmt::format("{}+{}", block.first, block.count));
}

RegisterRun ResponseCache::register_run(const RegisterBlock& block) {
  RegisterRun run;
  select_run_.with(mark_of(block)).each_row([&](const Sql& row) {
    run.positions_read = row.whole<std::uint64_t>(0);
    each_packed_number(row.text(1), [&](std::uint64_t member) { run.members.push_back(key_at(member)); });
  });
  return run;
}

std::optional<AccountKey> ResponseCache::probed(std::uint64_t position) const {
  const auto found = probed_.find(mark_of(position));
  return found == probed_.end() ? std::nullopt : std::optional{found->second};
}

std::optional<AccountKey> ResponseCache::seed(std::uint64_t place) const {
  const auto found = seeds_.find(place);
  return found == seeds_.end() ? std::nullopt : std::optional{found->second};
}

std::optional<AccountKey> ResponseCache::find_handle(const std::string& lower_case_handle) {
  return first_key(Sql(db_, "SELECT key FROM account WHERE lower(handle) = ? LIMIT 1").with(lower_case_handle));
}

StoredAccount ResponseCache::account(AccountKey account) {
  if (const auto found = just_erased_.find(account); found != just_erased_.end()) return found->second;
  StoredAccount stored;
  select_account_.with(account).each_row([&](const Sql& row) {
    stored = {std::string{row.text(0)},
              std::string{row.text(1)},
              {row.whole<std::uint32_t>(2), row.whole<std::uint32_t>(3)},
              row.get<std::optional<WallTime>>(4)};
  });
  return stored;
}

std::optional<ListState> ResponseCache::list(AccountKey account, Direction direction) {
  std::optional<ListState> state;
  select_list_.with(account, direction).each_row([&](const Sql& row) {
    state = {row.is_null(0) ? std::nullopt : std::optional{row.whole<AccountState>(0)}, row.whole(1),
             std::string{row.text(2)}, row.whole<int>(3)};
  });
  return state;
}

std::vector<AccountKey> ResponseCache::proven_profiles(std::size_t count, std::uint64_t choice) {
  Sql query(
      db_,
      "SELECT key FROM account WHERE key >= ? AND state = 0 AND refusal IS NULL AND followers + following > 0 LIMIT ?");
  auto found = query.with(choice % (graph_.size() + 1), count).all<AccountKey>();
  return found.size() == count ? found : query.with(0, count).all<AccountKey>();
}

std::vector<std::pair<AccountKey, ListState>> ResponseCache::proven_lists(Direction direction) {
  std::vector<std::pair<AccountKey, ListState>> lists;
  for (const AccountKey owner :
       Sql(db_,
           "SELECT DISTINCT account FROM (SELECT account FROM page WHERE +direction = ? ORDER BY rowid DESC LIMIT 128)")
           .with(direction)
           .all<AccountKey>()) {
    const auto state = list(owner, direction);
    if (state && state->outcome.value_or(AccountState::ok) == AccountState::ok) lists.emplace_back(owner, *state);
  }
  return lists;
}

std::vector<RegisterBlock> ResponseCache::proven_places(bool of_register) {
  std::vector<RegisterBlock> places;
  for (int number = 0; number < proven_places_kept; ++number) {
    std::istringstream text(read_meta(db_, proven_place_name(of_register, number)).value_or(""));
    if (RegisterBlock place; text >> place.first >> place.count) places.push_back(place);
  }
  return places;
}

void ResponseCache::put_proven_place(bool of_register, const RegisterBlock& place) {
  int& proven = places_proven_.at(of_register ? 1 : 0);
  if (proven == proven_places_kept) return;
  changes_.emplace_back([this, place, name = proven_place_name(of_register, proven++)] {
    write_meta(db_, name, fmt::format("{} {}", place.first, place.count));
  });
}

void ResponseCache::put_tolerated_failures(std::int64_t accounts) {
  tolerated_failures_ = accounts;
  changes_.emplace_back([=, this] { write_meta(db_, "tolerated_failures", std::to_string(accounts)); });
}

void ResponseCache::exclude(const std::vector<std::string>& ids, std::set<std::string> handles) {
  for (const std::string& id : ids) {
    excluded_marks_.insert(hash_id_(id));
    if (const auto stored = find(id)) erase(*stored, AccountState::excluded);
  }
  excluded_handles_ = std::move(handles);
  if (excluded_handles_.empty()) return;
  for (const AccountRow& row : new_accounts_) {
    if (has_excluded_handle(row.record)) erase(row.key, AccountState::excluded);
  }
  const std::string as_json = nlohmann::json(excluded_handles_).dump();
  Sql(db_, "SELECT key FROM account WHERE lower(handle) IN (SELECT value FROM json_each(?))")
      .with(as_json)
      .each_row([&](const Sql& row) { erase(row.whole<AccountKey>(0), AccountState::excluded); });
}

bool ResponseCache::has_excluded_handle(const AccountRecord& record) const {
  return !excluded_handles_.empty() && excluded_handles_.contains(ascii_lower(record.handle));
}

void ResponseCache::erase(AccountKey key, AccountState state) {
  if (graph_.is_anonymous(key)) return;
  graph_.set_profile(key, state, std::nullopt);
  changes_.emplace_back([=, this] {
    just_erased_.emplace(key, account(key));
    erase_account(db_, key, state, hash_id_(just_erased_.at(key).id));
  });
}

void ResponseCache::honour_opt_outs(std::span<const AccountRecord> records) {
  for (const AccountRecord& record : records) {
    const auto known = is_anonymous(record.state) ? find(record.id) : std::nullopt;
    if (known) erase(*known, record.state);
  }
}

AccountKey ResponseCache::put_account(AccountRecord record, WallTime now) {
  const std::uint64_t mark = hash_id_(record.id);
  return put_marked(mark, std::move(record), now);
}

std::vector<AccountKey> ResponseCache::put_accounts(std::vector<AccountRecord> records, WallTime now) {
  std::vector<std::uint64_t> marks(records.size());
  std::ranges::transform(records, marks.begin(), std::ref(hash_id_), &AccountRecord::id);
  index_.prefetch(marks);
  std::vector<AccountKey> keys(records.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = put_marked(marks[i], std::move(records[i]), now);
  return keys;
}

AccountKey ResponseCache::put_marked(std::uint64_t mark, AccountRecord record, WallTime now) {
  if (const auto known = index_.find(mark)) {
    put_profile(*known, std::move(record), now);
    return *known;
  }
  if (excluded_marks_.contains(mark) || has_excluded_handle(record)) record.state = AccountState::excluded;
  if (is_anonymous(record.state)) record = {.state = record.state};
  const AccountKey key = index_.add(mark);
  graph_.set_profile(key, record.state, record.counts);
  AccountRow& row = new_accounts_.emplace_back(make_row(key, std::move(record), now));
  if (is_anonymous(row.record.state)) row.mark = mark;
  return key;
}

void ResponseCache::put_profile(AccountKey account, AccountRecord record, WallTime now) {
  if (has_excluded_handle(record)) record.state = AccountState::excluded;
  if (is_anonymous(record.state)) return erase(account, record.state);
  if (graph_.profile(account) || (record.state == AccountState::ok && !record.counts)) return;
  graph_.set_profile(account, record.state, record.counts);
  if (record.counts) {
    changes_.emplace_back([this, row = make_row(account, std::move(record), now)] {
      bind_row(write_account_, row);
      write_account_.run();
    });
  } else {
    changes_.emplace_back([this, account, state = record.state] {
      Sql(db_, "UPDATE account SET state = ? WHERE key = ?").with(state, account).run();
    });
  }
}

ResponseCache::AccountRow ResponseCache::make_row(AccountKey key, AccountRecord record, WallTime now) {
  std::string fields;
  if (!record.fields.empty()) {
    auto array = nlohmann::json::array();
    for (auto& field : record.fields)
      array.push_back(field ? nlohmann::json(without_nulls(std::move(*field))) : nlohmann::json());
    fields = array.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  record.handle = without_nulls(std::move(record.handle));
  return {key, std::move(record), std::move(fields), now};
}

void ResponseCache::bind_row(Sql& statement, const AccountRow& row) {
  const AccountRecord& record = row.record;
  const auto count = [&](std::uint32_t Counts::* which) {
    return record.counts ? std::optional{*record.counts.*which} : std::nullopt;
  };
  statement.with(row.key, text_or_null(record.id), count(&Counts::followers), count(&Counts::following), record.state,
                 row.mark, text_or_null(record.handle), row.mark ? std::nullopt : std::optional{row.fetched_at},
                 record.created_at, record.posts, record.verified, record.is_protected, text_or_null(row.fields));
}

void ResponseCache::put_page(AccountKey owner, Direction direction, std::span<const AccountKey> members) {
  if (members.empty() || graph_.is_anonymous(owner)) return;
  changes_.emplace_back([=, this, text = packed_keys(members)] { write_page_.with(owner, direction, text).run(); });
}

void ResponseCache::put_list(AccountKey owner, Direction direction, const ListState& state) {
  const AccountState outcome = state.outcome.value_or(AccountState::ok);
  if (is_anonymous(outcome)) erase(owner, outcome);
  if (graph_.is_anonymous(owner)) return;
  changes_.emplace_back([=, this] {
    write_list_.with(owner, direction, state.outcome, state.length, text_or_null(state.cursor), state.restarts).run();
    if (outcome != AccountState::ok)
      Sql(db_, "UPDATE account SET refusal = ? WHERE key = ?").with(outcome, owner).run();
  });
}

void ResponseCache::drop_pages(AccountKey owner, Direction direction) {
  changes_.emplace_back(
      [=, this] { Sql(db_, "DELETE FROM page WHERE account = ? AND direction = ?").with(owner, direction).run(); });
}

void ResponseCache::drop_account(AccountKey owner) {
  if (graph_.is_anonymous(owner)) return;
  changes_.emplace_back([=, this] {
    if (count_visits(db_) > 0) return;
    db_.exec(
        fmt::format("DELETE FROM page WHERE account = {0}; DELETE FROM list WHERE account = {0};"
                    "UPDATE account SET followers = NULL, following = NULL, state = 0, refusal = NULL WHERE key = {0}",
                    index_of(owner)));
  });
}

void ResponseCache::put_probe(std::uint64_t position, AccountKey account) {
  const std::uint64_t mark = mark_of(position);
  probed_[mark] = account;
  changes_.emplace_back(
      [=, this] { write_probe_.with(mark, account == no_account ? std::nullopt : std::optional{account}).run(); });
}

void ResponseCache::put_seed(std::uint64_t place, AccountKey account) {
  seeds_[place] = account;
  // The next run asks again for a seed that names nobody.
  if (account == no_account) return;
  changes_.emplace_back([=, this] { Sql(db_, "REPLACE INTO seed VALUES (?, ?)").with(place, account).run(); });
}

void ResponseCache::put_top_position(std::uint64_t position) {
  top_position_ = position;
  changes_.emplace_back([=, this] { write_meta(db_, "extent", std::to_string(position)); });
}

void ResponseCache::put_register_size(std::uint64_t size) {
  register_size_ = size;
  changes_.emplace_back([=, this] { write_meta(db_, "register_size", std::to_string(size)); });
}

void ResponseCache::put_register_run(const RegisterBlock& block, const RegisterRun& run) {
  changes_.emplace_back([this, mark = mark_of(block), read = run.positions_read, text = packed_keys(run.members)] {
    write_run_.with(mark, read, text).run();
  });
}

void ResponseCache::note_that_counts_trail() {
  if (!std::exchange(counts_trail_, true)) changes_.emplace_back([this] { write_meta(db_, "counts_trail", "1"); });
}

void ResponseCache::write_unsaved() {
  std::span<const AccountRow> rows = new_accounts_;
  for (; rows.size() >= rows_in_an_insert; rows = rows.subspan(rows_in_an_insert)) {
    for (const AccountRow& row : rows.first(rows_in_an_insert)) bind_row(write_accounts_, row);
    write_accounts_.run();
  }
  for (const AccountRow& row : rows) {
    bind_row(write_account_, row);
    write_account_.run();
  }
  for (const auto& change : changes_) change();
}

void ResponseCache::mark_saved() {
  new_accounts_.clear();
  changes_.clear();
}

}  // namespace saunter
