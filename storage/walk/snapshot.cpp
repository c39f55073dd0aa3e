#include "storage/walk/snapshot.hpp"

#include <fmt/core.h>

#include <array>

#include "base/errors.hpp"
#include "sampling/graph/account.hpp"
#include "storage/schema/schema.hpp"
#include "storage/sqlite/crawl_lock.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/sqlite/write_ahead_log.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

struct Holding {
  std::string_view what;
  std::string_view rows;  // of the database {0}
};

// All that can be put into a copy, or lost from the crawl, and that no command would bring back.
constexpr std::array<Holding, 5> holdings{{
    {"labels",
     "SELECT account, name, value FROM {0}.label JOIN {0}.label_column USING (place) "
     "WHERE account IN (SELECT key FROM main.account WHERE id IS NOT NULL)"},
    {"a draw", "SELECT account FROM {0}.drawn WHERE account IN (SELECT key FROM main.account WHERE id IS NOT NULL)"},
    {"erasures", "SELECT mark FROM {0}.account WHERE state = {1}"},
    {"runs", "SELECT started_at FROM {0}.run"},
    {"tables or views", "SELECT name FROM {0}.sqlite_schema WHERE type <> 'index' AND name NOT LIKE 'sqlite%'"},
}};

void check_replaceable(const SQLite::Database& source, const std::filesystem::path& copy) {
  const SQLite::Database old = open_database(copy, Access::read);
  const bool is_earlier = read_meta(old, "mark_key") == read_meta(source, "mark_key") &&
                          count_visits(old) <= count_visits(source) && read_meta(old, "snapshot");
  if (!is_earlier || CrawlLock::is_held(copy)) {
    throw UsageError(
        fmt::format("{} is not an earlier snapshot of this crawl, so it was left as it is", copy.string()));
  }
  Sql{source, "ATTACH ? AS old"}.with(std::filesystem::absolute(copy).string()).run();
  for (const auto& [what, rows] : holdings) {
    const auto in = [pattern = fmt::runtime(rows)](const char* schema) {
      return fmt::format(pattern, schema, static_cast<int>(AccountState::forgotten));
    };
    if (!Sql{source, fmt::format("{} EXCEPT {} LIMIT 1", in("old"), in("main"))}.next()) continue;
    throw UsageError(
        fmt::format("{} holds {} that this crawl lacks, so it was left as it is; choose another name, or "
                    "remove it",
                    copy.string(), what));
  }
  Sql{source, "DETACH old"}.run();
}

}  // namespace

void check_snapshot_target(const SQLite::Database& source, const std::filesystem::path& copy, bool replace) {
  if (std::filesystem::exists(copy)) {
    if (!replace) throw UsageError(fmt::format("{} exists; --replace overwrites an earlier snapshot", copy.string()));
    check_replaceable(source, copy);
  }
  // SQLite would apply such a log to the new file.
  for (const char* ending : {"-wal", "-journal"}) {
    if (!std::filesystem::exists(copy.string() + ending)) continue;
    throw UsageError(fmt::format("{}{} exists, so that name is in use; choose another", copy.string(), ending));
  }
}

SQLite::Database copy_crawl(const SQLite::Database& source, const std::filesystem::path& copy) {
  Sql{source, "VACUUM INTO ?"}.with(std::filesystem::absolute(copy).string()).run();
  SQLite::Database db = open_database(copy, Access::write);
  drop_log_mark(db);
  // This commit also flushes the copy to the disk.
  write_meta(db, "snapshot", iso_text(std::chrono::floor<Duration>(std::chrono::system_clock::now())));
  index_ids(db);
  return db;
}

}  // namespace saunter
