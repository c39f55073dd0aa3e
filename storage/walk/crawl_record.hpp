#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sampling/graph/costs.hpp"
#include "sampling/walks/plan.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

// What a crawl is. The daemon writes it when it starts; it holds no secret and names no account.
struct CrawlRecord {
  std::string api;
  std::string url;         // as configured; empty for the real service
  bool simulated = false;  // answered in-process
  std::string population;  // a sentence on whom a crawl of this network describes
  std::vector<std::string> fields;
  Plan plan;
  CostModel costs;
  Budget budget;  // the latest
  WallTime created_at;
  std::string settings;  // JSON of the settings that cannot change
};

std::optional<CrawlRecord> read_crawl_record(const SQLite::Database& db);
// Throws UsageError if the database holds no crawl yet.
CrawlRecord require_crawl_record(const SQLite::Database& db);
void write_crawl_record(SQLite::Database& db, const CrawlRecord& record);

// A crawl as it stands at one moment, whatever its daemon writes meanwhile.
struct CrawlReader {
  explicit CrawlReader(const std::filesystem::path& file)
      : db(open_database(file, Access::read)), moment(db), record(require_crawl_record(db)) {}

  SQLite::Database db;
  SQLite::Transaction moment;
  CrawlRecord record;
};

// The daemon's last word.
struct CrawlStatus {
  enum class State : std::uint8_t { working, waiting, needs_person, finished, stopped, failed };

  State state = State::working;
  std::string reason;  // what it waits for, or why it ended
  std::optional<WallTime> until;
  WallTime updated_at;
  WallTime progress_at;    // when the last reply was stored or step taken
  std::int64_t steps = 0;  // of each walker
  std::int64_t accounts = 0;
  bool exhausted = false;  // it ended because nothing reachable was left to fetch
  Spending spent;
  double share_done = 0;  // of the budget that will end first
  std::optional<Duration> time_left;
};

std::optional<CrawlStatus> read_crawl_status(const SQLite::Database& db);
void write_crawl_status(SQLite::Database& db, const CrawlStatus& status);

}  // namespace saunter
