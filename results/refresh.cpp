#include "results/refresh.hpp"

#include <fmt/format.h>

#include "results/crawl_reader.hpp"
#include "results/standard_estimates.hpp"
#include "storage/packed_weights.hpp"
#include "storage/stored_walk.hpp"

namespace saunter {
namespace {

struct FreshFindings {
  std::int64_t visits = 0;
  std::optional<std::string> forgettings;
  Weights weights;
  std::vector<double> scales;
  StandardEstimates standard;
};

std::span<float> replicates_at(Weights& weights, std::size_t row) {
  return std::span{weights.replicate_weight}.subspan(row * weights.replicates, weights.replicates);
}

// Rounds the replicate weights to what will be stored, so that our estimates are those that users can reproduce.
// Returns the scales that make each replicate sum to 1 again.
std::vector<double> round_replicates(Weights& weights) {
  std::vector<double> scales(weights.replicates);
  Rng rng{0};
  PackedWeights packed;
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    const std::span<float> replicates = replicates_at(weights, row);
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
    fresh.weights = weigh(plan, trace, *open_stored_graph(crawl.db, plan.max_degree));
  }
  fresh.scales = round_replicates(fresh.weights);
  fresh.standard = standard_estimates(crawl.db, crawl.record, fresh.weights);
  return fresh;
}

void write_weights(SQLite::Database& db, const FreshFindings& fresh) {
  const Weights& weights = fresh.weights;
  SQLite::Statement account{db, "INSERT INTO weighted VALUES (?, ?, ?, ?)"};
  Rng rng{0};
  PackedWeights packed;
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    pack_weights(weights.replicates_of(row), rng, packed);
    account.bind(1, static_cast<std::int64_t>(weights.accounts[row]));
    account.bind(2, weights.weight[row]);
    account.bind(3, packed.shift);
    account.bindNoCopy(4, packed.text);
    account.exec();
    account.reset();
  }
  SQLite::Statement replicate{db, "INSERT INTO replicate(scale) VALUES (?)"};
  for (const double scale : fresh.scales) {
    replicate.bind(1, scale);
    replicate.exec();
    replicate.reset();
  }
  SQLite::Statement weighing{db, "INSERT INTO weighing VALUES (unixepoch(), ?, ?, ?, ?)"};
  weighing.bind(1, fresh.visits);
  weighing.bind(2, static_cast<std::int64_t>(weights.accounts.size()));
  weighing.bind(3, static_cast<int>(weights.diagnosis.verdict));
  weighing.bind(4, fmt::format("{}", fmt::join(weights.diagnosis.advice, "\n")));
  weighing.exec();
}

// Binds value, low and high after the first parameter, and runs the statement.
void insert_interval(SQLite::Statement& insert, const Estimate& estimate) {
  insert.bind(2, estimate.value);
  if (estimate.low) insert.bind(3, *estimate.low);
  if (estimate.high) insert.bind(4, *estimate.high);
  insert.exec();
  insert.reset();
  insert.clearBindings();
}

void write_estimates(SQLite::Database& db, const StandardEstimates& standard) {
  SQLite::Statement row{db, "INSERT INTO estimates VALUES (?, ?, ?, ?, ?, ?)"};
  for (const auto& [statistic, estimate] : standard.estimates) {
    row.bind(1, statistic);
    row.bind(5, estimate.ess);
    row.bind(6, std::string{name_of(estimate.verdict)});
    insert_interval(row, estimate);
  }
  SQLite::Statement point{db, "INSERT INTO follower_ccdf VALUES (?, ?, ?, ?)"};
  for (const auto& [at_least, share] : standard.follower_ccdf) {
    point.bind(1, at_least);
    insert_interval(point, share);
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
    Refreshed refreshed{.diagnosis = fresh.weights.diagnosis};
    for (const auto& [statistic, estimate] : fresh.standard.estimates) {
      if (statistic == "mean_followers") refreshed.mean_followers = estimate;
    }
    return refreshed;
  }
}

void clear_findings(SQLite::Database& db) {
  db.exec(
      "DELETE FROM weighing; DELETE FROM weighted; DELETE FROM replicate; DELETE FROM estimates; DELETE FROM "
      "follower_ccdf");
}

}  // namespace saunter
