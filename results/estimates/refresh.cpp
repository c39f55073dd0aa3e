#include "results/estimates/refresh.hpp"

#include <fmt/format.h>

#include "results/crawl_reader.hpp"
#include "results/estimates/standard_estimates.hpp"
#include "storage/findings/packed_weights.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

struct FreshFindings {
  std::int64_t visits = 0;
  std::optional<std::string> forgettings;
  Sample sample;
  std::vector<double> scales;
  StandardEstimates standard;
};

// Rounds the replicate weights to what will be stored, so that our estimates are those that users can reproduce.
// Returns the scales that make each replicate sum to 1 again.
std::vector<double> round_replicates(WeightedRows& weights) {
  std::vector<double> scales(weights.replicates);
  Rng rng{0};
  PackedWeights packed;
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    const std::span<float> replicates = weights.replicates_of(row);
    pack_weights(replicates, rng, packed);
    unpack_weights(packed.shift, packed.text, replicates);
    for (std::size_t i = 0; i < scales.size(); ++i) scales[i] += replicates[i];
  }
  for (double& scale : scales) scale = scale > 0 ? 1 / scale : 0;
  return scales;
}

FreshFindings work_out_findings(const std::filesystem::path& database) {
  const CrawlReader crawl{database};
  const Plan& plan = crawl.record.plan;
  FreshFindings fresh{.forgettings = read_meta(crawl.db, "forgettings")};
  {
    const Trace trace = read_trace(crawl.db, plan.walkers);
    fresh.visits = static_cast<std::int64_t>(trace.visits.size());
    fresh.sample = weigh(plan, trace, *open_stored_graph(crawl.db, plan.max_degree));
  }
  fresh.scales = round_replicates(fresh.sample.rows);
  fresh.standard = standard_estimates(crawl.db, crawl.record, fresh.sample);
  return fresh;
}

void write_weights(SQLite::Database& db, const FreshFindings& fresh) {
  const WeightedRows& weights = fresh.sample.rows;
  Sql account{db, "INSERT INTO weighted VALUES (?, ?, ?, ?)"};
  Rng rng{0};
  PackedWeights packed;
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    pack_weights(weights[row].replicates, rng, packed);
    account.with(weights.accounts[row], weights.weight[row], packed.shift, packed.text).run();
  }
  Sql replicate{db, "INSERT INTO replicate(scale) VALUES (?)"};
  for (const double scale : fresh.scales) replicate.with(scale).run();
  const std::string advice = fmt::format("{}", fmt::join(fresh.sample.diagnosis.advice, "\n"));
  Sql{db, "INSERT INTO weighing VALUES (unixepoch(), ?, ?, ?, ?)"}
      .with(fresh.visits, weights.accounts.size(), fresh.sample.diagnosis.verdict, advice)
      .run();
}

void write_estimates(SQLite::Database& db, const StandardEstimates& standard) {
  Sql row{db, "INSERT INTO estimates VALUES (?, ?, ?, ?, ?, ?)"};
  for (const auto& [statistic, estimate] : standard.estimates) {
    row.with(statistic, estimate.value, estimate.low, estimate.high, estimate.ess, name_of(estimate.verdict)).run();
  }
  Sql point{db, "INSERT INTO follower_ccdf VALUES (?, ?, ?, ?)"};
  for (const auto& [at_least, share] : standard.follower_ccdf) {
    point.with(at_least, share.value, share.low, share.high).run();
  }
}

}  // namespace

Refreshed refresh_findings(const std::filesystem::path& database) {
  SQLite::Database db = open_to_change(database);
  for (;;) {
    const FreshFindings fresh = work_out_findings(database);
    WriteTransaction transaction{db};
    if (read_meta(db, "forgettings") != fresh.forgettings) continue;
    // Another refresh may have overtaken this one.
    if (read_weighing(db).value_or(Weighing{}).visits <= fresh.visits) {
      clear_findings(db);
      write_weights(db, fresh);
      write_estimates(db, fresh.standard);
      transaction.commit();
    }
    return {find_estimate(fresh.standard.estimates, "mean_followers")};
  }
}

void clear_findings(SQLite::Database& db) {
  db.exec(
      "DELETE FROM weighing; DELETE FROM weighted; DELETE FROM replicate; "
      "DELETE FROM estimates; DELETE FROM follower_ccdf");
  db.exec(
      fmt::format("DELETE FROM drawn WHERE NOT EXISTS (SELECT 1 FROM account a WHERE a.key = drawn.account AND {}); "
                  "DELETE FROM label WHERE account NOT IN (SELECT account FROM drawn)",
                  is_public_sql()));
}

}  // namespace saunter
