#include "storage/sqlite/crawl_file.hpp"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sqlite3.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "storage/schema/schema.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/sqlite/write_ahead_log.hpp"

namespace saunter {
namespace {

std::filesystem::path on_local_disk(const std::filesystem::path& file) {
  constexpr std::array<std::uint32_t, 4> remote{NFS_SUPER_MAGIC, SMB_SUPER_MAGIC, SMB2_SUPER_MAGIC, CIFS_SUPER_MAGIC};
  struct statfs disk{};
  if (::statfs(std::filesystem::weakly_canonical(std::filesystem::absolute(file)).parent_path().c_str(), &disk) == 0 &&
      std::ranges::count(remote, static_cast<std::uint32_t>(disk.f_type)) > 0) {
    throw UsageError(fmt::format(
        "{} is on a network file system, where SQLite cannot share a file safely; put `database` on a local disk, and "
        "copy it over with `saunter snapshot`",
        file.string()));
  }
  return file;
}

}  // namespace

CrawlFile::CrawlFile(const std::filesystem::path& file, Durability durability)
    : path(file), db(open_database(on_local_disk(file), Access::create)), lock(file) {
  db.exec(durability == Durability::power_loss ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = OFF");
  bool has_wal = false;
  Sql(db, "PRAGMA journal_mode = WAL").each_row([&](const Sql& row) { has_wal = row.text(0) == "wal"; });
  if (!has_wal) {
    throw UsageError(fmt::format("the file system of {} does not support SQLite's write-ahead log", file.string()));
  }
  // The cache holds the upper levels of all tables at ten million accounts.
  db.exec("PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = FILE; PRAGMA cache_size = -8000");
  // Readers who may not write to the folder need the WAL's files to be there.
  int keep = 1;
  sqlite3_file_control(db.getHandle(), "main", SQLITE_FCNTL_PERSIST_WAL, &keep);
  lock.finds_other_writer();
  // Only under the lock, or an older saunter could still be writing checkpoints in its own format.
  migrate(db, migrations());
  fold_log(db);
  lock.hold_space();
}

void CrawlFile::reuse(const std::filesystem::path& old) {
  if (read_meta(db, "reused")) return;
  if (has_accounts()) {
    throw UsageError(
        fmt::format("--reuse starts a new crawl, but {} already has one; set another `database`", path.string()));
  }
  Sql(db, "ATTACH ? AS old").with(std::filesystem::absolute(old).string()).run();
  SQLite::Transaction transaction(db);
  db.exec(
      "INSERT INTO account SELECT * FROM old.account; INSERT INTO list SELECT * FROM old.list;"
      "INSERT INTO page SELECT * FROM old.page ORDER BY rowid; INSERT INTO probe SELECT * FROM old.probe;"
      "REPLACE INTO meta SELECT * FROM old.meta WHERE name IN ('mark_key', 'extent', 'register_size', 'counts_trail', "
      "'quota')");
  if (Sql(db, "SELECT 1 FROM old.sqlite_schema WHERE name = 'register_run'").one()) {
    db.exec(
        "INSERT INTO register_run SELECT * FROM old.register_run; INSERT INTO earlier_crawl SELECT * FROM "
        "old.earlier_crawl");
  }
  db.exec("REPLACE INTO meta SELECT 'reused_url', json_extract(value, '$.url') FROM old.meta WHERE name = 'crawl'");
  db.exec(R"sql(
INSERT INTO earlier_crawl SELECT min(started_at), max(last_seen_at), (SELECT total(requests) FROM old.spending),
  (SELECT total(micros) FROM old.spending) FROM old.run)sql");
  write_meta(db, "reused", old.filename().string());
  transaction.commit();
  db.exec("DETACH old");
}

void CrawlFile::seal() {
  index_ids(db);
  // This fails while anybody else has the file open, which is no loss.
  db.setBusyTimeout(0);
  int keep = 0;
  sqlite3_file_control(db.getHandle(), "main", SQLITE_FCNTL_PERSIST_WAL, &keep);
  db.tryExec("PRAGMA journal_mode = DELETE");
}

bool CrawlFile::has_accounts() const {
  bool any = false;
  Sql(db, "SELECT 1 FROM account LIMIT 1").each_row([&](const Sql&) { any = true; });
  return any;
}

std::int64_t CrawlFile::bytes() const {
  std::int64_t size = 0;
  Sql(db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").each_row([&](const Sql& row) {
    size = row.whole(0);
  });
  return size;
}

void CrawlFile::drop_probes() {
  db.exec("DELETE FROM probe; DELETE FROM register_run; DELETE FROM meta WHERE name IN ('extent', 'register_size')");
}

std::optional<std::string> CrawlFile::take_reused_url() {
  return Sql(db, "DELETE FROM meta WHERE name = 'reused_url' RETURNING value").one<std::string>();
}

void CrawlFile::drop_seeds() { db.exec("DELETE FROM seed"); }

bool is_disk_trouble(const SQLite::Exception& error) {
  return error.getErrorCode() == SQLITE_FULL || error.getErrorCode() == SQLITE_IOERR ||
         error.getErrorCode() == SQLITE_READONLY;
}

std::string disk_trouble_text(const std::filesystem::path& file, const SQLite::Exception& error) {
  return fmt::format("cannot write {} ({}); make room on its disk, then run again", file.string(), error.what());
}

}  // namespace saunter
