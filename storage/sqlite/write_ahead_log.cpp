#include "storage/sqlite/write_ahead_log.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <random>
#include <string>
#include <string_view>

#include "storage/sqlite/side_descriptor.hpp"

namespace saunter {
namespace {

constexpr int pages_between_folds = 1000;  // as in SQLite
constexpr int wal_write_lock = 0;          // sqlite.org/walformat.html, 2.3
// Holds the mark for as long as nothing has been committed after it. If a fold is killed, and another program then
// folds in the whole log, this shows that the mark means no loss.
constexpr const char* folding_attribute = "user.saunter.folding";

int after_commit(void* /*unused*/, sqlite3* db, const char* schema, int pages);

// Empty if there is none.
std::string mark_in(sqlite3* db) {
  std::string mark;
  const auto take = [](void* found, int, char** values, char**) {
    *static_cast<std::string*>(found) = values[0];
    return 0;
  };
  sqlite3_exec(db, "SELECT quote(value) FROM main.meta WHERE name = 'needs_log'", take, &mark, nullptr);
  return mark;
}

// While the mark stands, closing must not fold it in and empty the log, which would look like a loss. -1 only asks.
bool keep_log_on_close(sqlite3* db, int wanted) {
  int keeps = 0;
  sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, wanted, &keeps);
  return keeps != 0;
}

bool commit_quietly(sqlite3* db, const std::string& change) {
  sqlite3_wal_hook(db, nullptr, nullptr);
  const bool is_done = sqlite3_exec(db, change.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
  sqlite3_wal_hook(db, after_commit, nullptr);
  return is_done;
}

bool put_mark(sqlite3* db) {
  const std::string mark = std::to_string(std::random_device{}());
  ::setxattr(sqlite3_db_filename(db, "main"), folding_attribute, mark.data(), mark.size(), 0);
  return commit_quietly(db, "REPLACE INTO main.meta VALUES ('needs_log', " + mark + ")") && keep_log_on_close(db, 1);
}

void take_mark(sqlite3* db) {
  if (!commit_quietly(db, "DELETE FROM main.meta WHERE name = 'needs_log'")) return;
  keep_log_on_close(db, 0);
  ::removexattr(sqlite3_db_filename(db, "main"), folding_attribute);
}

// Returns whether another try could fold more. SQLite's stricter checkpoints take the write lock too, but go on without
// it if it is busy.
bool fold_under_write_lock(sqlite3* db) {
  sqlite3_file* file = nullptr;
  if (sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)) != SQLITE_OK) return false;
  if (file->pMethods->xShmLock(file, wal_write_lock, 1, SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE) != SQLITE_OK)
    return true;
  int pages = 0, folded = 0;
  // Another process may have folded the log meanwhile.
  const bool has_run = !mark_in(db).empty() &&
                       sqlite3_wal_checkpoint_v2(db, "main", SQLITE_CHECKPOINT_PASSIVE, &pages, &folded) == SQLITE_OK;
  file->pMethods->xShmLock(file, wal_write_lock, 1, SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE);
  return has_run && folded < pages;
}

void fold(sqlite3* db, int patience_ms) {
  if (!put_mark(db)) return;
  while (fold_under_write_lock(db) && patience_ms > 0) patience_ms -= sqlite3_sleep(10);
  take_mark(db);
}

int after_commit(void* /*unused*/, sqlite3* db, const char* schema, int pages) {
  // A long reader keeps the log from starting anew, and then a fold is not worth trying at every commit.
  thread_local int pages_at_last_fold = 0;
  if (std::string_view{schema} != "main") return SQLITE_OK;
  if (pages < pages_at_last_fold) pages_at_last_fold = 0;
  if (pages >= pages_at_last_fold + pages_between_folds) {
    pages_at_last_fold = pages;
    fold(db, 0);
  } else if (keep_log_on_close(db, -1)) {
    take_mark(db);
  }
  return SQLITE_OK;
}

enum class Journal : std::uint8_t { unknown, rollback, log };

// Byte 18 of the header says which (sqlite.org/fileformat.html, 1.3.3).
Journal journal_of(const std::filesystem::path& file) {
  Journal journal = Journal::unknown;
  return ::pread(SideDescriptor{file, O_RDONLY}.get(), &journal, 1, 18) == 1 ? journal : Journal::unknown;
}

}  // namespace

void manage_log(SQLite::Database& db) {
  sqlite3_wal_hook(db.getHandle(), after_commit, nullptr);
  keep_log_on_close(db.getHandle(), mark_in(db.getHandle()).empty() ? 0 : 1);
}

void fold_log(SQLite::Database& db) { fold(db.getHandle(), 3000); }

bool empty_log(SQLite::Database& db) {
  // Without this wait, the checkpoint would go on beside a slow writer.
  db.exec("BEGIN IMMEDIATE; COMMIT");
  db.setBusyTimeout(5000);
  return sqlite3_wal_checkpoint_v2(db.getHandle(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr) == SQLITE_OK;
}

// The mark with a log beside it is that of a fold which is under way, or was killed.
bool lacks_its_log(const SQLite::Database& db, const std::filesystem::path& file) {
  const std::string mark = mark_in(db.getHandle());
  if (mark.empty() || journal_of(file) != Journal::log || log_bytes(file) > 0) return false;
  std::string unfinished(mark.size(), ' ');
  ::getxattr(file.c_str(), folding_attribute, unfinished.data(), unfinished.size());
  return unfinished != mark;
}

void drop_log_mark(SQLite::Database& db) { take_mark(db.getHandle()); }

// The header is read before and after, since a crawl may begin or end just now.
bool has_stray_log(const std::filesystem::path& file) {
  const auto needs_none = [&] {
    return !std::filesystem::exists(file) || std::filesystem::is_empty(file) || journal_of(file) == Journal::rollback;
  };
  return needs_none() && log_bytes(file) > 0 && needs_none();
}

std::filesystem::path log_of(const std::filesystem::path& file) {
  return std::filesystem::weakly_canonical(file) += "-wal";
}

std::int64_t log_bytes(const std::filesystem::path& file) {
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(log_of(file), absent);
  return absent ? 0 : static_cast<std::int64_t>(size);
}

}  // namespace saunter
