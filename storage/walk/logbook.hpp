#pragma once

#include <map>
#include <optional>
#include <string>

#include "storage/sqlite/sql.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// What the daemon writes of itself: its runs, its status, what it has spent and what its quotas have left. An entry
// waits in memory until a transaction has saved it.
class Logbook {
 public:
  explicit Logbook(SQLite::Database& db);

  const Spending& spent() const { return spent_; }  // over all runs, saved or not
  std::string saved_quota() const { return read_meta(db_, "quota").value_or(""); }

  void begin_run(WallTime now) { run_began_ = now; }
  void put_record(const CrawlRecord& record) { record_ = record; }
  void put_status(const CrawlStatus& status) { status_ = status; }
  // `endpoint` must refer to a constant.
  void add_spending(const std::string& phase, std::string_view endpoint, const Spending& spending);

  bool has_unsaved() const { return run_began_ || record_ || status_ || !spending_.empty(); }
  // Call the first within a transaction, and the second once that has committed.
  void write_unsaved(const std::string& quota);
  void mark_saved();

 private:
  SQLite::Database& db_;
  Spending spent_;
  std::optional<WallTime> run_began_;
  std::optional<CrawlRecord> record_;
  std::optional<CrawlStatus> status_;
  std::map<std::pair<std::string, std::string_view>, Spending> spending_;  // by phase and endpoint
  Sql add_spending_;
  Sql write_quota_;
};

}  // namespace saunter
