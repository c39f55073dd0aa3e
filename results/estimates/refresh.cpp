#include "results/estimates/refresh.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "results/render/document.hpp"
#include "results/render/output_file.hpp"
#include "storage/sqlite/crawl_lock.hpp"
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

Forgotten forget_accounts(const std::filesystem::path& database, std::span<const AccountToForget> accounts) {
  SQLite::Database db = open_database(database, Access::write);
  const CrawlLock lock{database};
  require_crawl_record(db);
  const AccountsFound found = find_accounts(db, accounts);
  for (const auto& [handle, ids] : found.ids_by_handle) {
    if (ids.size() == 1) continue;
    const std::string cause =
        ids.empty() ? "no stored account has the handle " + handle
                    : fmt::format("the accounts {} have all had the handle {}", fmt::join(ids, ", "), handle);
    throw UsageError(printable(cause + "; give the id instead. Nothing was erased"));
  }
  const Forgotten done = erase_accounts(db, found);
  refresh_findings(database);
  wipe_free_space(db, database);
  return done;
}

void write_snapshot(const std::filesystem::path& database, const std::filesystem::path& copy, bool replace) {
  const SQLite::Database source = open_database(database, Access::read);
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
}

}  // namespace saunter
