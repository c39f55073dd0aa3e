#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sampling/weights/weighted_rows.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// With the anonymous ones. It is also the next key.
std::size_t count_accounts(const SQLite::Database& db);
// By key; 0 where they are unknown.
std::vector<std::uint32_t> read_follower_counts(const SQLite::Database& db);

// What a profile states, as the standard estimates take it.
struct StatedProfile {
  double followers = 0;
  double following = 0;
  bool is_closed = false;  // to the walk
  std::optional<WallTime> created_at;
  std::optional<double> posts;
  std::optional<double> verified;
  std::optional<double> is_protected;
  std::span<const std::optional<std::string_view>> fields;
};

// Joins weights that are not stored yet with their accounts.
void each_weighted_profile(const CrawlReader& crawl, const WeightedRows& rows,
                           const std::function<void(const StatedProfile&, const RowWeight&)>& take);

// The accounts that could not be visited for one reason.
struct ClosedAccounts {
  AccountState state{};
  std::int64_t count = 0;
  double weight = 0;
};

std::vector<ClosedAccounts> read_closed_accounts(const CrawlReader& crawl);

// The accounts that were drawn at random from the space of ids.
struct ProbedAccounts {
  std::int64_t count = 0;
  std::int64_t without_follows = 0;
};

ProbedAccounts count_probed_accounts(const SQLite::Database& db);
struct NamedSeed {
  AccountKey account;
  std::string name;
};
// Those that have been looked up, in the config's order.
std::vector<NamedSeed> read_seeds(const SQLite::Database& db);

// All crawls whose replies this one has taken over. Format 2 recorded only that there was one.
struct EarlierCrawls {
  std::optional<WallTime> began_at;
  std::optional<WallTime> ended_at;
  std::int64_t requests = 0;
  std::int64_t micros = 0;
};
std::optional<EarlierCrawls> read_earlier_crawls(const SQLite::Database& db);

struct SpendingRow {
  std::string phase;
  std::string endpoint;
  Spending spent;
};

// In the order of the phases.
std::vector<SpendingRow> read_spending_rows(const SQLite::Database& db);

struct DaemonRun {
  WallTime started_at;
  WallTime last_seen_at;
  std::string version;
};

std::vector<DaemonRun> read_runs(const SQLite::Database& db);

}  // namespace saunter
