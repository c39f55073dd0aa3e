#include "storage/sqlite/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "storage/schema/schema.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

namespace fs = std::filesystem;

bool is_writable(const fs::path& path) { return ::access(path.c_str(), W_OK) == 0; }

[[noreturn]] void refuse_foreign_file(const fs::path& file) {
  throw UsageError(fmt::format("{} is not a saunter database; it was left as it is", file.string()));
}

// SQLite cannot read a file in WAL mode where it may not create the WAL's index, unless told that nothing changes.
bool is_frozen_copy(const fs::path& file) {
  return !is_writable(file.parent_path()) && !fs::exists(file.string() + "-wal") &&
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
  const int id = Sql{db, "PRAGMA application_id"}.one<int>().value();
  const int version = Sql{db, "PRAGMA user_version"}.one<int>().value();
  const bool blank = id == 0 && version == 0 && Sql{db, "SELECT count(*) FROM sqlite_schema"}.one() == 0;
  if (blank && access == Access::create) return 0;
  if (id != application_id || version < static_cast<int>(oldest_format)) refuse_foreign_file(file);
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
  const fs::path path = fs::weakly_canonical(fs::absolute(file));
  if (access == Access::write && !(is_writable(path) && is_writable(path.parent_path()))) {
    throw UsageError("this command changes the database, but " + file.string() +
                     " or its folder is read-only; run it as the file's owner, or on a copy from `saunter snapshot`");
  }
  try {
    SQLite::Database db = connect(path, access);
    // Otherwise closing a file that we refuse would fold its WAL into it.
    sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    const std::size_t version = checked_version(db, file, access);
    sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
    // Debian's default also overwrites whole freed pages, and so writes each checkpoint and all weights twice.
    db.exec("PRAGMA secure_delete = FAST");
    if (version == 0) migrate(db, migrations());
    return db;
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_NOTADB) refuse_foreign_file(file);
    if (error.getErrorCode() != SQLITE_CANTOPEN) throw;
    throw UsageError(fmt::format("cannot open {}: check that its folder exists, and the permissions", file.string()));
  }
}

std::optional<std::string> read_meta(const SQLite::Database& db, const std::string& name) {
  return Sql{db, "SELECT value FROM meta WHERE name = ?"}.with(name).one<std::string>();
}

void write_meta(SQLite::Database& db, const std::string& name, const std::string& value) {
  Sql{db, "REPLACE INTO meta VALUES (?, ?)"}.with(name, value).run();
}

}  // namespace saunter
