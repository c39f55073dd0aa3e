#include "storage/findings/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <sstream>

#include "base/errors.hpp"
#include "base/invariant.hpp"
#include "storage/findings/packed_weights.hpp"
#include "storage/schema/views.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

// From three columns: value, low and high.
Estimate stored_interval(const Sql& row, int first) {
  return row.as<Estimate, double, std::optional<double>, std::optional<double>>(first);
}

// The population is known to have no more accounts than these.
bool is_whole_population(std::int64_t accounts, const std::optional<Estimate>& population_size) {
  return population_size && population_size->high == static_cast<double>(accounts);
}

Verdict verdict_named(std::string_view name) {
  const auto* const found = std::ranges::find(verdict_names, name);
  return found == verdict_names.end() ? Verdict::not_converged : static_cast<Verdict>(found - verdict_names.begin());
}

}  // namespace

std::optional<Weighing> read_weighing(const SQLite::Database& db, Frame frame) {
  const FrameDescriptor& its = descriptor_of(frame);
  Sql row{db,
          fmt::format(
              "SELECT weighed_at, visits, accounts, verdict, advice, visits = (SELECT visits FROM weighing) FROM {}",
              its.weighing_table)};
  if (!row.next()) return std::nullopt;
  auto weighing = row.as<Weighing, WallTime, std::int64_t, std::int64_t>();
  weighing.diagnosis.verdict = row.whole<Verdict>(3);
  std::istringstream advice{row.get<std::string>(4)};
  for (std::string line; std::getline(advice, line);) weighing.diagnosis.advice.push_back(line);
  // A follow-up is a census only if it was drawn from one, and every account was answered.
  weighing.is_census =
      row.whole<bool>(5) && is_whole_population(its.is_follow_up() ? count_rows(db, frame) : weighing.accounts,
                                                find_estimate(read_estimates(db), "population_size"));
  return weighing;
}

Weighing require_weighing(const SQLite::Database& db, Frame frame) {
  const Weighing weighing = read_weighing(db, frame).value_or(Weighing{});
  if (weighing.accounts > 0) return weighing;
  if (static_cast<std::int64_t>(count_visits(db)) > weighing.visits) {
    throw UsageError("the walk has not been weighed yet; `saunter refresh` does that, also while the crawl runs");
  }
  throw UsageError("the sample is empty, since the crawl has hardly begun; let it run, or raise its budget");
}

std::string age_of_weights(const SQLite::Database& db, const Weighing& weighing, Frame frame) {
  const auto visits = static_cast<std::int64_t>(count_visits(db));
  const std::string time = iso_text(weighing.weighed_at);
  if (visits <= weighing.visits) return fmt::format("The weights date from {} and cover the whole walk.", time);
  return fmt::format("The weights date from {} and cover {} of the {} visits so far{}", time,
                     count_text(weighing.visits), count_text(visits), descriptor_of(frame).when_stale);
}

std::vector<NamedEstimate> read_estimates(const SQLite::Database& db) {
  std::vector<NamedEstimate> estimates;
  Sql{db, "SELECT statistic, value, low, high, ess, verdict FROM estimates ORDER BY rowid"}.each_row(
      [&](const Sql& row) {
        Estimate estimate = stored_interval(row, 1);
        estimate.ess = row.real(4);
        estimate.verdict = verdict_named(row.text(5));
        estimates.push_back({row.get<std::string>(0), estimate});
      });
  return estimates;
}

std::optional<Estimate> find_estimate(std::span<const NamedEstimate> estimates, std::string_view statistic) {
  const auto found = std::ranges::find(estimates, statistic, &NamedEstimate::statistic);
  return found == estimates.end() ? std::nullopt : std::optional{found->estimate};
}

std::vector<CcdfPoint> read_follower_ccdf(const SQLite::Database& db) {
  std::vector<CcdfPoint> points;
  Sql row{db, "SELECT at_least, share, low, high FROM follower_ccdf ORDER BY at_least"};
  while (row.next()) points.push_back({row.whole(0), stored_interval(row, 1)});
  return points;
}

CrawlQuality quality_of(const Sample& sample) {
  return {sample.diagnosis.verdict, is_whole_population(std::ssize(sample.rows), sample.population_size)};
}

void round_as_stored(WeightedRows& rows) {
  Rng rng{0};
  PackedWeights packed;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    pack_weights(rows[row].replicates, rng, packed);
    unpack_weights(packed.shift, packed.text, rows.replicates_of(row));
  }
}

void write_findings(SQLite::Database& db, const Findings& findings) {
  clear_findings(db);
  const WeightedRows& rows = findings.sample.rows;
  const Diagnosis& diagnosis = findings.sample.diagnosis;
  invariant(std::ranges::is_sorted(rows.accounts), "weighted rows ascend by key, as the estimates took them");
  Sql account{db, "INSERT INTO weighted VALUES (?, ?, ?, ?)"};
  Rng rng{0};
  PackedWeights packed;
  std::vector<double> sums(rows.replicates);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    pack_weights(rows[row].replicates, rng, packed);
    account.with(rows.accounts[row], rows.weight[row], packed.shift, packed.text).run();
    std::ranges::transform(sums, rows[row].replicates, sums.begin(), std::plus{});
  }
  // After rounding, a replicate needs a scale to sum to 1 again.
  Sql replicate{db, "INSERT INTO replicate(scale) VALUES (?)"};
  for (const double sum : sums) replicate.with(sum > 0 ? 1 / sum : 0).run();
  Sql{db, "INSERT INTO weighing VALUES (unixepoch(), ?, ?, ?, ?)"}
      .with(findings.visits, rows.size(), diagnosis.verdict, fmt::to_string(fmt::join(diagnosis.advice, "\n")))
      .run();
  Sql row{db, "INSERT INTO estimates VALUES (?, ?, ?, ?, ?, ?)"};
  for (const auto& [statistic, estimate] : findings.estimates) {
    row.with(statistic, estimate.value, estimate.low, estimate.high, estimate.ess, name_of(estimate.verdict)).run();
  }
  Sql point{db, "INSERT INTO follower_ccdf VALUES (?, ?, ?, ?)"};
  for (const auto& [at_least, share] : findings.follower_ccdf)
    point.with(at_least, share.value, share.low, share.high).run();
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
