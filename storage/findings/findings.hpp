#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "sampling/weigh.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

// The weighted sample, or the part of it that was drawn and labelled.
enum class Frame : std::uint8_t { sample, labels };

// When a frame's weights were computed, and how far they can be trusted.
struct Weighing {
  WallTime weighed_at;
  std::int64_t visits = 0;
  std::int64_t accounts = 0;
  Diagnosis diagnosis;
};

// Empty until the first refresh, or the first draw.
std::optional<Weighing> read_weighing(const SQLite::Database& db, Frame frame = Frame::sample);
// Throws UsageError if no account has a weight yet.
Weighing require_sample(const SQLite::Database& db);
// A sentence on how much of the walk the weights cover.
std::string age_of_weights(const SQLite::Database& db, const Weighing& weighing, Frame frame = Frame::sample);

struct NamedEstimate {
  std::string statistic;  // such as "mean_followers" or "share_verified"
  Estimate estimate;
};

// The rows of `estimates`.
std::vector<NamedEstimate> read_estimates(const SQLite::Database& db);
std::optional<Estimate> find_estimate(std::span<const NamedEstimate> estimates, std::string_view statistic);

// Whether the population is known to have no more than so many accounts.
bool is_whole_population(std::int64_t accounts, const std::optional<Estimate>& population_size);

struct CcdfPoint {
  std::int64_t at_least = 0;
  Estimate share;
};

std::vector<CcdfPoint> read_follower_ccdf(const SQLite::Database& db);

WallTime unix_time(std::int64_t seconds);

}  // namespace saunter
