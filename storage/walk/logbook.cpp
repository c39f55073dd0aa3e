#include "storage/walk/logbook.hpp"

#include "storage/findings/crawl_facts.hpp"

namespace saunter {

Logbook::Logbook(SQLite::Database& db)
    : db_(db),
      add_spending_(db,
                    "INSERT INTO spending VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET "
                    "queries = queries + ?3, cache_hits = cache_hits + ?4, requests = requests + ?5, "
                    "records = records + ?6, micros = micros + ?7"),
      write_quota_(db, "REPLACE INTO meta VALUES ('quota', ?)") {
  for (const SpendingRow& row : read_spending_rows(db)) spent_ += row.spent;
}

void Logbook::add_spending(const std::string& phase, std::string_view endpoint, const Spending& spending) {
  if (spending == Spending{}) return;
  spent_ += spending;
  spending_[{phase, endpoint}] += spending;
}

void Logbook::write_unsaved(const std::string& quota) {
  if (run_began_) Sql(db_, "INSERT INTO run VALUES (?1, ?1, ?2)").with(run_began_, SAUNTER_VERSION).run();
  if (record_) write_crawl_record(db_, *record_);
  if (status_) {
    write_crawl_status(db_, *status_);
    Sql(db_, "UPDATE run SET last_seen_at = ? WHERE rowid = (SELECT max(rowid) FROM run)")
        .with(status_->updated_at)
        .run();
  }
  for (const auto& [row, sum] : spending_) {
    add_spending_.with(row.first, row.second, sum.queries, sum.cache_hits, sum.requests, sum.records, sum.money.micros)
        .run();
  }
  write_quota_.with(quota).run();
}

void Logbook::mark_saved() {
  run_began_.reset();
  record_.reset();
  status_.reset();
  spending_.clear();
}

}  // namespace saunter
