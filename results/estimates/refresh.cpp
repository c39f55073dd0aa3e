#include "results/estimates/refresh.hpp"

#include "results/render/output_file.hpp"
#include "storage/sqlite/crawl_lock.hpp"
#include "storage/sqlite/write_ahead_log.hpp"
#include "storage/walk/snapshot.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

Findings work_out_findings(const CrawlReader& crawl) {
  const Plan& plan = crawl.record.plan;
  Findings findings;
  {
    const Trace trace = read_trace(crawl.db, plan.walkers);
    findings.visits = std::ssize(trace.visits);
    findings.sample = weigh(plan, trace, *open_stored_graph(crawl.db, plan.max_degree));
  }
  round_as_stored(findings.sample.rows);
  add_standard_estimates(crawl, findings);
  return findings;
}

}  // namespace

Refreshed refresh_findings(const std::filesystem::path& database) {
  SQLite::Database db = open_database(database, Access::write);
  for (;;) {
    const std::int64_t erasures = count_erasures(db);
    const Findings findings = work_out_findings(CrawlReader{database});
    WriteTransaction transaction{db};
    if (count_erasures(db) != erasures) continue;
    // Another refresh may have overtaken this one.
    if (read_weighing(db).value_or(Weighing{}).visits <= findings.visits) write_findings(db, findings);
    transaction.commit();
    return {read_weighing(db).value_or(Weighing{}), find_estimate(findings.estimates, "mean_followers")};
  }
}

Forgotten forget_accounts(const std::filesystem::path& database, std::span<const Person> people) {
  SQLite::Database db = open_database(database, Access::write);
  const CrawlLock lock{database};
  require_crawl_record(db);
  Forgotten done{identify(db, people)};
  done.found.doubts.refuse("Nothing was erased.");
  erase_accounts(db, done.found);
  refresh_findings(database);
  done.obstacle = wipe_free_space(db);
  return done;
}

bool write_snapshot(const std::filesystem::path& database, const std::filesystem::path& copy, bool replace) {
  SQLite::Database source = open_database(database, Access::salvage);
  const bool is_whole = [&] {
    const SQLite::Transaction moment{source};
    return !lacks_its_log(source, database);
  }();
  require_crawl_record(source);
  refuse_own_files_as_output(copy, database);
  check_snapshot_target(source, copy, replace);

  DraftFile draft{copy};
  std::filesystem::permissions(draft.path(),
                               std::filesystem::status(database).permissions() | std::filesystem::perms::owner_write);
  {
    const SQLite::Database db = copy_crawl(source, draft.path());
    const auto weighing = read_weighing(db);
    if (!weighing || weighing->visits < static_cast<std::int64_t>(count_visits(db))) refresh_findings(draft.path());
  }
  draft.commit();
  return is_whole;
}

}  // namespace saunter
