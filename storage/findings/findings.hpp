#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "sampling/weigh.hpp"
#include "sampling/weights/estimators.hpp"
#include "storage/findings/frames.hpp"

namespace saunter {

// When a frame's weights were computed, and how far they can be trusted.
struct Weighing {
  WallTime weighed_at;
  std::int64_t visits = 0;
  std::int64_t accounts = 0;
  Diagnosis diagnosis;
  bool is_census = false;  // the frame holds the whole population
};

// Empty until the first refresh, or the first draw.
std::optional<Weighing> read_weighing(const SQLite::Database& db, Frame frame = Frame::sample);
// Throws UsageError if no account has a weight yet.
Weighing require_weighing(const SQLite::Database& db, Frame frame = Frame::sample);
// A sentence on how much of the walk the weights cover.
std::string age_of_weights(const SQLite::Database& db, const Weighing& weighing, Frame frame = Frame::sample);

struct NamedEstimate {
  std::string statistic;  // such as "mean_followers" or "share_verified"
  Estimate estimate;
};

// The rows of `estimates`.
std::vector<NamedEstimate> read_estimates(const SQLite::Database& db);
std::optional<Estimate> find_estimate(std::span<const NamedEstimate> estimates, std::string_view statistic);

struct CcdfPoint {
  std::int64_t at_least = 0;
  Estimate share;
};

std::vector<CcdfPoint> read_follower_ccdf(const SQLite::Database& db);

// What a refresh works out.
struct Findings {
  std::int64_t visits = 0;
  Sample sample;
  std::vector<NamedEstimate> estimates;  // without those that the network has no data for
  std::vector<CcdfPoint> follower_ccdf;
};

CrawlQuality quality_of(const Sample& sample);
// Rounds the replicate weights to what will be stored, so that our estimates are those that users can reproduce.
void round_as_stored(WeightedRows& rows);
// Replaces the findings. Their weights must have been rounded. Call it within a transaction.
void write_findings(SQLite::Database& db, const Findings& findings);
// Empties them, until the next refresh, and drops the labels of accounts that have been erased.
void clear_findings(SQLite::Database& db);

}  // namespace saunter
