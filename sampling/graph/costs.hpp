#pragma once

#include <cstdint>
#include <optional>

#include "base/units.hpp"

namespace saunter {

// How a network's register can be read: its accounts in a row of numbered positions, of which some are unused.
struct RegisterCosts {
  enum class Kind : std::uint8_t {
    none,
    probed,  // a request tries any positions
    listed,  // a request gives the next entries from a position on
    logged,  // the same, but sign-ups stand among other events, and probes miss accounts that the log has
  };

  Kind kind = Kind::none;
  std::uint32_t page_size = 0;  // positions or entries
  bool carries_counts = false;

  bool exists() const { return kind != Kind::none; }
};

// What an API charges for lists and profiles. Followers and following are paged apart; empty lists are not requested.
struct CostModel {
  std::uint32_t page_size = 100;
  std::uint32_t batch_size = 1;  // profiles in one look-up
  bool lists_carry_counts = false;
  bool profile_carries_lists = false;  // the papers' model: one query gives the profile and all neighbours' ids
  Money price_per_record;
  double requests_per_second = 0;  // what the quota allows over a long time; 0 if it has no limit
  std::uint32_t probe_batch = 1;   // positions of the id space that one request tries
  bool probes_carry_counts = false;
  std::uint32_t extent_requests = 0;  // about so many find where the id space or the register ends
  RegisterCosts register_costs;
};

struct Spending {
  std::int64_t queries = 0;
  std::int64_t cache_hits = 0;
  std::int64_t requests = 0;
  std::int64_t records = 0;
  Money money;

  Spending& operator+=(const Spending& other) {
    queries += other.queries;
    cache_hits += other.cache_hits;
    requests += other.requests;
    records += other.records;
    money = money + other.money;
    return *this;
  }
  friend bool operator==(const Spending&, const Spending&) = default;
};

// The first limit that is reached ends the crawl.
struct Budget {
  std::optional<std::int64_t> requests;
  std::optional<std::int64_t> queries;
  std::optional<std::int64_t> records;
  std::optional<Money> money;
  std::optional<std::int64_t> steps;  // for each walker, after its start
  std::optional<WallTime> until;
  std::optional<double> precision;  // half the interval of mean followers, as a share of that mean
};

}  // namespace saunter
