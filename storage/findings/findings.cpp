#include "storage/findings/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/errors.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

// From three columns: value, low and high.
Estimate stored_interval(const SQLite::Statement& row, int first) {
  Estimate estimate{.value = row.getColumn(first).getDouble()};
  if (!row.isColumnNull(first + 1)) estimate.low = row.getColumn(first + 1).getDouble();
  if (!row.isColumnNull(first + 2)) estimate.high = row.getColumn(first + 2).getDouble();
  return estimate;
}

Verdict verdict_named(std::string_view name) {
  const auto* const found = std::ranges::find(verdict_names, name);
  return found == verdict_names.end() ? Verdict::not_converged : static_cast<Verdict>(found - verdict_names.begin());
}

}  // namespace

WallTime unix_time(std::int64_t seconds) { return WallTime{std::chrono::seconds{seconds}}; }

std::optional<Weighing> read_weighing(const SQLite::Database& db, Frame frame) {
  SQLite::Statement row{db, fmt::format("SELECT weighed_at, visits, accounts, verdict, advice FROM {}",
                                        frame == Frame::sample ? "weighing" : "draw")};
  if (!row.executeStep()) return std::nullopt;
  Weighing weighing{unix_time(row.getColumn(0).getInt64()), row.getColumn(1).getInt64(), row.getColumn(2).getInt64()};
  weighing.diagnosis.verdict = static_cast<Verdict>(row.getColumn(3).getInt());
  std::istringstream advice{row.getColumn(4).getString()};
  for (std::string line; std::getline(advice, line);) weighing.diagnosis.advice.push_back(line);
  return weighing;
}

Weighing require_sample(const SQLite::Database& db) {
  const Weighing weighing = read_weighing(db).value_or(Weighing{});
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
                     count_text(weighing.visits), count_text(visits),
                     frame == Frame::sample ? "; `saunter refresh` brings them up to date."
                                            : ", since labels keep the weights that they were drawn with.");
}

std::vector<NamedEstimate> read_estimates(const SQLite::Database& db) {
  std::vector<NamedEstimate> estimates;
  SQLite::Statement row{db, "SELECT statistic, value, low, high, ess, verdict FROM estimates ORDER BY rowid"};
  while (row.executeStep()) {
    Estimate estimate = stored_interval(row, 1);
    estimate.ess = row.getColumn(4).getDouble();
    estimate.verdict = verdict_named(row.getColumn(5).getText());
    estimates.push_back({row.getColumn(0).getString(), estimate});
  }
  return estimates;
}

std::optional<Estimate> find_estimate(std::span<const NamedEstimate> estimates, std::string_view statistic) {
  const auto found = std::ranges::find(estimates, statistic, &NamedEstimate::statistic);
  return found == estimates.end() ? std::nullopt : std::optional{found->estimate};
}

bool is_whole_population(std::int64_t accounts, const std::optional<Estimate>& population_size) {
  return population_size && population_size->high == static_cast<double>(accounts);
}

std::vector<CcdfPoint> read_follower_ccdf(const SQLite::Database& db) {
  std::vector<CcdfPoint> points;
  SQLite::Statement row{db, "SELECT at_least, share, low, high FROM follower_ccdf ORDER BY at_least"};
  while (row.executeStep()) points.push_back({row.getColumn(0).getInt64(), stored_interval(row, 1)});
  return points;
}

}  // namespace saunter
