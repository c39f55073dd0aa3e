#include "storage/sqlite/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "storage/schema/schema.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/sqlite/write_ahead_log.hpp"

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
  const bool only_reads = access == Access::read || access == Access::salvage;
  if (only_reads && is_frozen_copy(file)) {
    std::string uri = "file:";
    for (const unsigned char byte : file.string()) uri += fmt::format("%{:02X}", byte);
    return {uri + "?immutable=1", flags | SQLITE_OPEN_READONLY | SQLITE_OPEN_URI};
  }
  flags |= only_reads ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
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
  if (access != Access::salvage && lacks_its_log(db, file)) {
    throw UsageError(fmt::format(
        "{0} lacks its log, which holds its latest replies and what they cost. The file was moved or copied alone, or "
        "the log was deleted: put the old -wal file beside it, as {0}-wal. If that is lost for good, `saunter snapshot "
        "{0} --out FILE` saves the rest",
        file.string()));
  }
  return static_cast<std::size_t>(version);
}

void refuse_stray_log(const fs::path& file) {
  if (!has_stray_log(file)) return;
  throw UsageError(fmt::format(
      "{0}-wal is the log of a database that is no longer at {0}, and holds that crawl's latest replies. Move it "
      "beside that database, under its name with -wal, or delete it if that crawl is gone for good",
      file.string()));
}

}  // namespace

SQLite::Database open_database(const fs::path& file, Access access) {
  if (access != Access::create && !fs::exists(file)) {
    throw UsageError(fmt::format("{} does not exist; `saunter run` creates a crawl's database", file.string()));
  }
  const fs::path path = fs::weakly_canonical(fs::absolute(file));
  refuse_stray_log(file);
  if (access == Access::write && !(is_writable(path) && is_writable(path.parent_path()))) {
    throw UsageError("this command changes the database, but " + file.string() +
                     " or its folder is read-only; run it as the file's owner, or on a copy from `saunter snapshot`");
  }
  try {
    SQLite::Database db = connect(path, access);
    // Otherwise closing a file that we refuse would fold its WAL into it.
    sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    const std::size_t version = checked_version(db, file, access);
    manage_log(db);
    // Debian's default also overwrites whole freed pages, and so writes each checkpoint and all weights twice.
    db.exec("PRAGMA secure_delete = FAST");
    if (version == 0) migrate(db, migrations());
    return db;
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_NOTADB) refuse_foreign_file(file);
    // A writer was killed, and only a connection that may write can undo its half-done work.
    if (error.getExtendedErrorCode() == SQLITE_READONLY_ROLLBACK && access < Access::write && is_writable(path)) {
      open_database(file, Access::write);
      return open_database(file, access);
    }
    if (error.getErrorCode() != SQLITE_CANTOPEN) throw;
    throw UsageError(fmt::format("cannot open {}: check that its folder exists, and the permissions", file.string()));
  }
}

std::string database_trouble_text(const SQLite::Exception& error, const std::string& database) {
  switch (error.getErrorCode()) {
    case SQLITE_BUSY:
      return fmt::format("another program keeps {} locked; close it, and try again", database);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return fmt::format(
          "{} is damaged ({}). That comes of a copy that was cut short or lacks its -wal file, or of a failing disk. "
          "Go back to the original or to a snapshot; failing that, the command .recover of sqlite3 saves what can be "
          "read",
          database, error.what());
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return fmt::format("cannot read or write {} ({}); make room on its disk and for temporary files, then try again",
                         database, error.what());
    default:
      return error.what();
  }
}

std::optional<std::string> read_meta(const SQLite::Database& db, const std::string& name) {
  return Sql{db, "SELECT value FROM meta WHERE name = ?"}.with(name).one<std::string>();
}

void write_meta(SQLite::Database& db, const std::string& name, const std::string& value) {
  Sql{db, "REPLACE INTO meta VALUES (?, ?)"}.with(name, value).run();
}

}  // namespace saunter
