#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>
#include <optional>
#include <string>

namespace saunter {

// Within the time that systemd's watchdog allows.
inline constexpr int lock_patience_ms = 240'000;

enum class Access : std::uint8_t {
  read,     // works on a running crawl and on a read-only copy
  salvage,  // the same, and also on a file that has lost its log
  write,    // the file must exist, and not be a read-only copy
  create,   // an absent or empty file becomes a crawl's database
};

// Throws UsageError, with the file untouched, if it is absent, newer, not saunter's, or parted from its log. Waits up
// to `lock_patience_ms` for a lock. An older format is left as it is, and can be read and weighed.
SQLite::Database open_database(const std::filesystem::path& file, Access access);

// Takes the write lock at once, so that a busy database is met before anything is changed.
struct WriteTransaction : SQLite::Transaction {
  explicit WriteTransaction(SQLite::Database& db) : Transaction(db, SQLite::TransactionBehavior::IMMEDIATE) {}
};

// What the user can make of an error of SQLite's. `database` is how the message names the file.
std::string database_trouble_text(const SQLite::Exception& error, const std::string& database);

std::optional<std::string> read_meta(const SQLite::Database& db, const std::string& name);
void write_meta(SQLite::Database& db, const std::string& name, const std::string& value);

}  // namespace saunter
