#include "storage/sqlite/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "storage/schema/schema.hpp"

namespace saunter {
namespace {

namespace fs = std::filesystem;

// SQLite cannot read a file in WAL mode where it may not create the WAL's index, unless told that nothing changes.
bool is_frozen_copy(const fs::path& file) {
  return ::access(file.parent_path().c_str(), W_OK) != 0 && !fs::exists(file.string() + "-wal") &&
         !fs::exists(file.string() + "-journal");
}

SQLite::Database connect(const fs::path& file, Access access) {
  // Each connection stays on one thread.
  int flags = SQLITE_OPEN_NOMUTEX;
  if (access == Access::read && is_frozen_copy(file)) {
    std::string uri = "file:";
    for (const unsigned char byte : file.string()) uri += fmt::format("%{:02X}", byte);
    return {uri + "?immutable=1", flags | SQLITE_OPEN_READONLY | SQLITE_OPEN_URI};
  }
  flags |= access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  if (access == Access::create) flags |= SQLITE_OPEN_CREATE;
  return {file.string(), flags, lock_patience_ms};
}

std::size_t checked_version(SQLite::Database& db, const fs::path& file, Access access) {
  SQLite::Transaction one_view(db);
  const int id = db.execAndGet("PRAGMA application_id").getInt();
  const int version = db.execAndGet("PRAGMA user_version").getInt();
  const bool blank = id == 0 && version == 0 && db.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
  if (blank && access == Access::create) return 0;
  if (id != application_id || version < static_cast<int>(oldest_format)) {
    throw UsageError(fmt::format("{} is not a saunter database; it was left as it is", file.string()));
  }
  if (const std::size_t newest = oldest_format + migrations().size(); static_cast<std::size_t>(version) > newest) {
    throw UsageError(fmt::format("{} has format {}, which is newer than this saunter's {}; upgrade saunter",
                                 file.string(), version, newest));
  }
  return static_cast<std::size_t>(version);
}

}  // namespace

SQLite::Database open_database(const fs::path& file, Access access) {
  if (access != Access::create && !fs::exists(file)) {
    throw UsageError(fmt::format("{} does not exist; `saunter run` creates a crawl's database", file.string()));
  }
  try {
    SQLite::Database db = connect(fs::weakly_canonical(fs::absolute(file)), access);
    // Otherwise closing a file that we refuse would fold its WAL into it.
    sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    const std::size_t version = checked_version(db, file, access);
    sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    // Debian's default also overwrites whole freed pages, and so writes each checkpoint and all weights twice.
    db.exec("PRAGMA secure_delete = FAST");
    if (version == 0) migrate(db, migrations());
    return db;
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_NOTADB) {
      throw UsageError(fmt::format("{} is not a saunter database; it was left as it is", file.string()));
    }
    if (error.getErrorCode() != SQLITE_CANTOPEN) throw;
    throw UsageError(fmt::format("cannot open {}: check that its folder exists, and the permissions", file.string()));
  }
}

std::optional<std::string> read_meta(const SQLite::Database& db, const std::string& name) {
  SQLite::Statement query(db, "SELECT value FROM meta WHERE name = ?");
  query.bind(1, name);
  if (!query.executeStep()) return std::nullopt;
  return query.getColumn(0).getString();
}

void write_meta(SQLite::Database& db, const std::string& name, const std::string& value) {
  SQLite::Statement write(db, "REPLACE INTO meta VALUES (?, ?)");
  write.bind(1, name);
  write.bind(2, value);
  write.exec();
}

}  // namespace saunter
