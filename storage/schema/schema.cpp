#include "storage/schema/schema.hpp"

#include <fmt/core.h>

#include <array>

#include "storage/erasure/marks.hpp"
#include "storage/schema/cache_tables.hpp"
#include "storage/schema/finding_tables.hpp"
#include "storage/schema/second_format.hpp"

namespace saunter {
namespace {

void create_first_format(SQLite::Database& db) {
  db.exec(fmt::format("PRAGMA application_id = {}", application_id));
  db.exec(cache_tables);
  db.exec(finding_tables);
  Marker::create_key(db);
}

}  // namespace

std::span<const Migration> migrations() {
  static constexpr std::array<Migration, 2> all{create_first_format, migrate_to_second_format};
  return all;
}

void migrate(SQLite::Database& db, std::span<const Migration> steps) {
  const auto version = [&] { return static_cast<std::size_t>(db.execAndGet("PRAGMA user_version").getInt()); };
  if (version() == steps.size()) return;
  WriteTransaction transaction(db);
  for (const Migration step : steps.subspan(version())) step(db);
  db.exec(fmt::format("PRAGMA user_version = {}", steps.size()));
  transaction.commit();
}

void index_ids(SQLite::Database& db) { db.exec("CREATE INDEX IF NOT EXISTS account_by_id ON account(id)"); }

void drop_id_index(SQLite::Database& db) { db.exec("DROP INDEX IF EXISTS account_by_id"); }

}  // namespace saunter
