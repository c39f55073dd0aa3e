#include "storage/schema.hpp"

#include <fmt/core.h>

#include <array>

#include "storage/cache_tables.hpp"
#include "storage/finding_tables.hpp"
#include "storage/marks.hpp"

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
  static constexpr std::array<Migration, 1> all{create_first_format};
  return all;
}

void migrate(SQLite::Database& db, std::span<const Migration> steps) {
  WriteTransaction transaction(db);
  const auto version = static_cast<std::size_t>(db.execAndGet("PRAGMA user_version").getInt());
  for (const Migration step : steps.subspan(version)) step(db);
  db.exec(fmt::format("PRAGMA user_version = {}", steps.size()));
  transaction.commit();
}

}  // namespace saunter
