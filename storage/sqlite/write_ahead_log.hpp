#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <cstdint>
#include <filesystem>

// SQLite commits to a log beside the database, and now and then folds that into it (a "checkpoint", in its words).
// Left to itself it can lose commits in two ways, so saunter does the folding:
// - Before 3.51.3, a fold that overlaps another connection's write can skip pages (sqlite.org/wal.html, "The WAL-Reset
//   Bug"). Ours hold the write lock.
// - A database that is parted from its log opens without complaint, in an earlier state. So we commit a mark before
//   each fold and remove it after: the file alone has the mark, and together with its log has none.

namespace saunter {

// Has this connection fold the log whenever it has grown long.
void manage_log(SQLite::Database& db);
// Folds it now, after waiting a little for older readers. From then on the file alone has the mark.
void fold_log(SQLite::Database& db);
// Folds all of it and empties its file. False if another program keeps that from happening.
bool empty_log(SQLite::Database& db);

// Call it within a transaction.
bool lacks_its_log(const SQLite::Database& db, const std::filesystem::path& file);
// For a copy that stands alone.
void drop_log_mark(SQLite::Database& db);
// Whether a log lies beside this file that cannot be its own. Opening the file would delete that log, or apply it.
bool has_stray_log(const std::filesystem::path& file);

std::filesystem::path log_of(const std::filesystem::path& file);
std::int64_t log_bytes(const std::filesystem::path& file);

}  // namespace saunter
