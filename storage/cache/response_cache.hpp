#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "storage/cache/account_index.hpp"
#include "storage/cache/cached_graph.hpp"
#include "storage/erasure/id_hasher.hpp"

namespace saunter {

struct ListState {
  std::optional<AccountState> outcome;  // empty while there is more to fetch
  std::int64_t length = 0;
  std::string cursor;
  int restarts = 0;
};

// What is known of a run of the register's positions.
struct RegisterRun {
  std::uint64_t positions_read = 0;
  std::vector<AccountKey> members;
};

struct StoredAccount {
  std::string id;
  std::string handle;
  Counts counts;
  std::optional<WallTime> created_at;
};

// Everything that replies have said. A `put` takes effect in memory at once, and waits there until a transaction has
// saved it, however often that fails. Whatever is read from disk (accounts' text, lists) shows only what is saved.
class ResponseCache {
 public:
  ResponseCache(SQLite::Database& db, std::uint32_t max_degree);

  CachedGraph& graph() { return graph_; }
  std::size_t size() const { return graph_.size(); }
  std::optional<AccountKey> find(std::string_view id) const { return index_.find(hash_id_(id)); }
  std::optional<AccountKey> find_handle(const std::string& lower_case_handle);
  StoredAccount account(AccountKey account);
  std::optional<ListState> list(AccountKey account, Direction direction);
  // What the server has given before, and so can be tested with: up to `count` accounts with follows, which `choice`
  // varies; the latest lists with entries; and some places of the id space, or of the register, that hold somebody.
  std::vector<AccountKey> proven_profiles(std::size_t count, std::uint64_t choice);
  std::vector<std::pair<AccountKey, ListState>> proven_lists(Direction direction);
  std::vector<RegisterBlock> proven_places(bool of_register);

  // The account at a position of the id space, or that a seed names: `no_account` for nobody, and empty if not known.
  std::optional<AccountKey> probed(std::uint64_t position) const;
  std::optional<AccountKey> seed(std::uint64_t place) const;
  std::optional<std::uint64_t> top_position() const { return top_position_; }
  std::optional<std::uint64_t> register_size() const { return register_size_; }
  RegisterRun register_run(const RegisterBlock& block);

  // Whether the server's counts have been seen to trail its lists.
  bool counts_trail() const { return counts_trail_; }

  // Keeps these accounts out from now on, and erases any that are stored. Handles are in lower case.
  void exclude(const std::vector<std::string>& ids, std::set<std::string> handles);

  // A profile is frozen once it is known, except that an opt-out is always honoured.
  AccountKey put_account(AccountRecord record, WallTime now);
  std::vector<AccountKey> put_accounts(std::vector<AccountRecord> records, WallTime now);
  void put_profile(AccountKey account, AccountRecord record, WallTime now);
  // For records that are not kept.
  void honour_opt_outs(std::span<const AccountRecord> records);
  void put_page(AccountKey owner, Direction direction, std::span<const AccountKey> members);
  void put_list(AccountKey owner, Direction direction, const ListState& state);
  void drop_pages(AccountKey owner, Direction direction);
  // Makes the account's profile and lists unfetched again for the next run, unless a stored walk may rest on them.
  void drop_account(AccountKey owner);
  void put_probe(std::uint64_t position, AccountKey account);
  void put_seed(std::uint64_t place, AccountKey account);
  void put_top_position(std::uint64_t position);
  void put_register_size(std::uint64_t size);
  void put_register_run(const RegisterBlock& block, const RegisterRun& run);
  void note_that_counts_trail();
  // Not for a position that is an id.
  void put_proven_place(bool of_register, const RegisterBlock& place);
  // How many accounts may be given up within a short stretch of the crawl.
  std::int64_t tolerated_failures() const { return tolerated_failures_; }
  void put_tolerated_failures(std::int64_t accounts);

  bool has_unsaved() const { return !new_accounts_.empty() || !changes_.empty(); }
  // Call the first within a transaction, and the second once that has committed.
  void write_unsaved();
  void mark_saved();

 private:
  struct AccountRow {
    AccountKey key;
    AccountRecord record;
    std::string fields;
    WallTime fetched_at;
    std::optional<std::uint64_t> mark;  // of an anonymous account
  };

  std::uint64_t mark_of(std::uint64_t position) const;
  std::uint64_t mark_of(const RegisterBlock& block) const;
  AccountKey put_marked(std::uint64_t mark, AccountRecord record, WallTime now);
  static AccountRow make_row(AccountKey key, AccountRecord record, WallTime now);
  static void bind_row(Sql& statement, const AccountRow& row);
  bool has_excluded_handle(const AccountRecord& record) const;
  void erase(AccountKey key, AccountState state);

  SQLite::Database& db_;
  IdHasher hash_id_;
  AccountIndex index_;
  CachedGraph graph_;
  std::set<std::uint64_t> excluded_marks_;
  std::set<std::string> excluded_handles_;
  std::map<AccountKey, StoredAccount> just_erased_;  // a batch that waits its turn may still need their names
  boost::unordered_flat_map<std::uint64_t, AccountKey> probed_;  // by the mark of the position
  std::map<std::uint64_t, AccountKey> seeds_;
  std::optional<std::uint64_t> top_position_;
  std::optional<std::uint64_t> register_size_;
  bool counts_trail_ = false;
  std::int64_t tolerated_failures_ = 1;
  std::array<int, 2> places_proven_{};  // in this run
  std::vector<AccountRow> new_accounts_;
  std::vector<std::function<void()>> changes_;  // each may run more than once, until its transaction commits
  Sql select_account_;
  Sql select_list_;
  Sql write_account_;
  Sql write_accounts_;
  Sql write_page_;
  Sql write_list_;
  Sql write_probe_;
  Sql select_run_;
  Sql write_run_;
};

}  // namespace saunter
