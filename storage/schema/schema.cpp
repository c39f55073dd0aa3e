#include "storage/schema/schema.hpp"

#include <fmt/core.h>

#include <array>

#include "storage/erasure/id_hasher.hpp"
#include "storage/schema/cache_tables.hpp"
#include "storage/schema/finding_tables.hpp"
#include "storage/schema/third_format.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

void create_oldest_format(SQLite::Database& db) {
  db.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, oldest_format));
  db.exec(cache_tables);
  db.exec(finding_tables);
  IdHasher::create_key(db);
}

}  // namespace

std::span<const Migration> migrations() {
  static constexpr std::array<Migration, 1> all{migrate_to_third_format};
  return all;
}

std::size_t format_of(const SQLite::Database& db) {
  std::size_t format = 0;
  Sql(db, "PRAGMA user_version").each_row([&](const Sql& row) { format = row.whole<std::size_t>(0); });
  return format;
}

void migrate(SQLite::Database& db, std::span<const Migration> steps) {
  if (format_of(db) == oldest_format + steps.size()) return;
  WriteTransaction transaction(db);
  if (format_of(db) == 0) create_oldest_format(db);
  for (const Migration step : steps.subspan(format_of(db) - oldest_format)) {
    step(db);
    db.exec(fmt::format("PRAGMA user_version = {}", format_of(db) + 1));
  }
  transaction.commit();
}

void index_ids(SQLite::Database& db) { db.exec("CREATE INDEX IF NOT EXISTS account_by_id ON account(id)"); }

void drop_id_index(SQLite::Database& db) { db.exec("DROP INDEX IF EXISTS account_by_id"); }

}  // namespace saunter
