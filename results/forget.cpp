#include "results/forget.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/errors.hpp"
#include "results/crawl_reader.hpp"
#include "results/estimates/refresh.hpp"
#include "results/render/document.hpp"
#include "storage/erasure/id_hasher.hpp"
#include "storage/schema/schema.hpp"
#include "storage/sqlite/crawl_lock.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

struct AccountsFound {
  std::map<std::string, std::optional<AccountKey>, std::less<>> by_id;
  std::set<std::uint64_t> marks;  // of the accounts that are anonymous already
};

// One pass serves any number of accounts, and needs no index.
AccountsFound find_accounts(const SQLite::Database& db, std::span<const AccountToForget> accounts) {
  AccountsFound found;
  std::map<std::string, std::vector<std::string>, std::less<>> ids_by_handle;
  for (const AccountToForget& account : accounts) {
    if (account.by_handle) ids_by_handle[account.text];
    if (!account.by_handle) found.by_id[account.text];
  }
  Sql{db, "SELECT key, id, lower(handle), mark FROM account"}.each_row([&](const Sql& row) {
    if (!row.is_null(3)) found.marks.insert(row.whole<std::uint64_t>(3));
    if (row.is_null(1)) return;
    const auto handle = ids_by_handle.find(row.text(2));
    if (handle != ids_by_handle.end()) handle->second.emplace_back(row.text(1));
    if (handle != ids_by_handle.end() || found.by_id.contains(row.text(1))) {
      found.by_id[std::string{row.text(1)}] = row.whole<AccountKey>(0);
    }
  });
  for (const auto& [handle, ids] : ids_by_handle) {
    if (ids.size() == 1) continue;
    const std::string cause =
        ids.empty() ? "no stored account has the handle " + handle
                    : fmt::format("the accounts {} have all had the handle {}", fmt::join(ids, ", "), handle);
    throw UsageError(printable(cause + "; give the id instead. Nothing was erased"));
  }
  return found;
}

Forgotten erase_found(SQLite::Database& db, const AccountsFound& found) {
  const IdHasher hash_id{db};
  Forgotten done;
  for (const auto& [id, key] : found.by_id) {
    ++(key ? done.erased : done.not_stored);
    if (key) {
      erase_account(db, *key, AccountState::forgotten, hash_id(id));
    } else if (!found.marks.contains(hash_id(id))) {
      const auto next =
          static_cast<std::size_t>(db.execAndGet("SELECT coalesce(max(key) + 1, 0) FROM account").getInt64());
      erase_account(db, key_at(next), AccountState::forgotten, hash_id(id));
    }
  }
  clear_findings(db);
  // A refresh that began before now sees this change, and starts again.
  write_meta(db, "forgettings", std::to_string(std::stoll(read_meta(db, "forgettings").value_or("0")) + 1));
  return done;
}

// Rows leave copies in the free parts of pages whenever they move, so only a rewrite removes every trace.
void wipe_free_space(SQLite::Database& db, const std::filesystem::path& database) {
  std::string obstacle = "another program is still reading the old version";
  try {
    db.exec("VACUUM");
    db.setBusyTimeout(5000);
    if (db.execAndGet("PRAGMA wal_checkpoint(TRUNCATE)").getInt() == 0) return;
  } catch (const SQLite::Exception& error) {
    obstacle = error.what();
  }
  throw NeedsPerson(
      fmt::format("the tables are clean, but the file may keep traces: {}. Close other programs, make room "
                  "for a copy of it, and run `saunter forget {}` without naming an account",
                  obstacle, database.string()));
}

}  // namespace

Forgotten forget_accounts(const std::filesystem::path& database, std::span<const AccountToForget> accounts) {
  SQLite::Database db = open_to_change(database);
  const CrawlLock lock{database};
  require_crawl_record(db);
  const AccountsFound found = find_accounts(db, accounts);
  // The tours of an older format are worked out from the lists, so that must come before any is erased.
  migrate(db, migrations());
  Forgotten done;
  {
    WriteTransaction transaction{db};
    done = erase_found(db, found);
    transaction.commit();
  }
  refresh_findings(database);
  wipe_free_space(db, database);
  return done;
}

}  // namespace saunter
