#include "storage/erasure/erasure.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "storage/erasure/id_hasher.hpp"
#include "storage/findings/crawl_facts.hpp"
#include "storage/findings/findings.hpp"
#include "storage/schema/schema.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {

// One pass serves any number of accounts, and needs no index.
AccountsFound find_accounts(const SQLite::Database& db, std::span<const AccountToForget> accounts) {
  AccountsFound found;
  for (const AccountToForget& account : accounts) {
    if (account.by_handle) found.ids_by_handle[account.text];
    if (!account.by_handle) found.by_id[account.text];
  }
  Sql{db, "SELECT key, id, lower(handle), mark FROM account"}.each_row([&](const Sql& row) {
    if (!row.is_null(3)) found.marks.insert(row.whole<std::uint64_t>(3));
    if (row.is_null(1)) return;
    const auto handle = found.ids_by_handle.find(row.text(2));
    if (handle != found.ids_by_handle.end()) handle->second.emplace_back(row.text(1));
    if (handle != found.ids_by_handle.end() || found.by_id.contains(row.text(1))) {
      found.by_id[std::string{row.text(1)}] = row.whole<AccountKey>(0);
    }
  });
  return found;
}

Forgotten erase_accounts(SQLite::Database& db, const AccountsFound& found) {
  // The tours of an older format are worked out from the lists, so that must come before any is erased.
  migrate(db, migrations());
  WriteTransaction transaction{db};
  const IdHasher hash_id{db};
  Forgotten done;
  for (const auto& [id, key] : found.by_id) {
    ++(key ? done.erased : done.not_stored);
    if (key) {
      erase_account(db, *key, AccountState::forgotten, hash_id(id));
    } else if (!found.marks.contains(hash_id(id))) {
      erase_account(db, key_at(count_accounts(db)), AccountState::forgotten, hash_id(id));
    }
  }
  clear_findings(db);
  write_meta(db, "forgettings", std::to_string(count_erasures(db) + 1));
  transaction.commit();
  return done;
}

// Rows leave copies in the free parts of pages whenever they move, so only a rewrite removes every trace.
void wipe_free_space(SQLite::Database& db, const std::filesystem::path& database) {
  std::string obstacle = "another program is still reading the old version";
  try {
    db.exec("VACUUM");
    db.setBusyTimeout(5000);
    if (Sql{db, "PRAGMA wal_checkpoint(TRUNCATE)"}.one() == 0) return;
  } catch (const SQLite::Exception& error) {
    obstacle = error.what();
  }
  throw NeedsPerson(
      fmt::format("the tables are clean, but the file may keep traces: {}. Close other programs, make room "
                  "for a copy of it, and run `saunter forget {}` without naming an account",
                  obstacle, database.string()));
}

std::int64_t count_erasures(const SQLite::Database& db) {
  return std::stoll(read_meta(db, "forgettings").value_or("0"));
}

bool is_erased(const SQLite::Database& db, const std::string& id) {
  return Sql{db, "SELECT 1 FROM account WHERE mark = ?"}.with(IdHasher{db}(id)).one().has_value();
}

}  // namespace saunter
