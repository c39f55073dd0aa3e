#include "storage/erasure/erasure.hpp"

#include "storage/findings/crawl_facts.hpp"
#include "storage/findings/findings.hpp"
#include "storage/schema/schema.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/sqlite/write_ahead_log.hpp"

namespace saunter {

AnonymousIds::AnonymousIds(const SQLite::Database& db) : hash_id_(db) {
  Sql{db, "SELECT mark FROM account WHERE mark IS NOT NULL"}.each_row(
      [&](const Sql& row) { marks_.insert(row.whole<std::uint64_t>(0)); });
}

void erase_accounts(SQLite::Database& db, const Identified& found) {
  // The tours of an older format are worked out from the lists, so that must come before any is erased.
  migrate(db, migrations());
  WriteTransaction transaction{db};
  const IdHasher hash_id{db};
  std::size_t next_key = count_accounts(db);
  for (const auto& [id, its] : found.by_id) {
    if (!its.is_anonymous)
      erase_account(db, its.key ? *its.key : key_at(next_key++), AccountState::forgotten, hash_id(id));
  }
  clear_findings(db);
  write_meta(db, "forgettings", std::to_string(count_erasures(db) + 1));
  transaction.commit();
}

std::int64_t count_erasures(const SQLite::Database& db) {
  return std::stoll(read_meta(db, "forgettings").value_or("0"));
}

bool may_have_erased_a_seed(const SQLite::Database& db) {
  return count_erasures(db) > 0 || Sql{db, "SELECT 1 FROM seed JOIN account ON key = account WHERE id IS NULL"}.next();
}

bool may_keep_traces(const SQLite::Database& db) { return read_meta(db, "traces").has_value(); }

// Rows leave copies in the free parts of pages whenever they move, so only a rewrite removes every trace.
std::optional<std::string> wipe_free_space(SQLite::Database& db) {
  try {
    db.exec("VACUUM");
    if (!empty_log(db)) return "another program is still reading the old version";
    db.exec("DELETE FROM meta WHERE name = 'traces'");
    return std::nullopt;
  } catch (const SQLite::Exception& error) {
    return error.what();
  }
}

}  // namespace saunter
