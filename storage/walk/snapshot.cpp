#include "storage/walk/snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "storage/schema/schema.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/crawl_lock.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

// Only an earlier copy of the same crawl holds nothing that was paid for and that the new copy lacks.
void check_replaceable(const SQLite::Database& source, const std::filesystem::path& copy) {
  const SQLite::Database old = open_database(copy, Access::read);
  const bool is_earlier = read_meta(old, "mark_key") == read_meta(source, "mark_key") &&
                          count_visits(old) <= count_visits(source) && read_meta(old, "snapshot");
  if (!is_earlier || CrawlLock::is_held(copy)) {
    throw UsageError(
        fmt::format("{} is not an earlier snapshot of this crawl, so it was left as it is", copy.string()));
  }
  const std::vector<std::string> kept = label_names(source);
  for (const std::string& name : label_names(old)) {
    if (std::ranges::count(kept, name) > 0) continue;
    throw UsageError(fmt::format("{} has the label {}, which this crawl lacks; choose another name, or remove it",
                                 copy.string(), name));
  }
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
  // This commit also flushes the copy to the disk.
  write_meta(db, "snapshot", iso_text(std::chrono::floor<Duration>(std::chrono::system_clock::now())));
  index_ids(db);
  return db;
}

}  // namespace saunter
