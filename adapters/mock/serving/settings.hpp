#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "adapters/mock/simulated_network.hpp"

namespace saunter::simulated {

// What `off` stands for. A quota of this size is still reported, so that clients drop the figures they assume.
inline constexpr std::int64_t unlimited = 1'000'000'000;

enum class FaultKind : std::uint8_t {
  server_error,
  html_504,
  html_200,
  cut_json,
  cut_body,
  reset,
  stall,
  stray_429,
  html_404
};

enum class Lie : std::uint8_t { none, missing, zero_counts, empty_lists, short_lists, empty_register };

// A stretch of time, counted from the first request.
struct Spell {
  Duration start{0};
  Duration length{0};

  bool covers(Duration elapsed) const { return elapsed >= start && elapsed < start + length; }
};

// Accounts, by their ids in the graph.
struct Chosen {
  bool all = false;
  std::set<std::uint64_t> ids;

  bool contains(std::uint64_t id) const { return all || ids.contains(id); }
};

// The options as values; `mock_options` says what each means. An empty one leaves the API's own figure.
struct Settings {
  Duration latency{0};
  Duration jitter{0};
  Duration clock_skew{0};

  std::optional<std::int64_t> quota;
  std::optional<Duration> window;
  std::optional<std::string> token;
  std::optional<Duration> token_lifetime;
  std::optional<Money> price;
  std::optional<Money> credit;
  bool todays_rules = false;
  bool robots_forbidden = false;

  double faults = 0;
  std::vector<FaultKind> fault_kinds;  // empty: all
  std::uint64_t fault_seed = 1;
  std::optional<Duration> faults_for;
  Spell outage;
  Spell empty_spell;
  Spell false_spell;
  Lie false_kind = Lie::missing;
  Spell partial_outage;
  double partial_share = 0.01;
  Chosen failing;
  Chosen failing_lists;

  double short_pages = 0;
  double empty_pages = 0;
  Chosen repeating_cursor;
  std::optional<Duration> cursor_lifetime;
  std::optional<std::int64_t> list_cap;

  double list_share = 1;
  double churn = 0;
  double renamed = 0;
  double swapped = 0;
  double opted_out = 0;
  double untidy = 0;
  double outside = 0;
  std::uint64_t seed = 1;
  bool long_ids = false;
  std::uint64_t id_spacing = 1;
  bool padded = false;
  std::vector<std::string> quirks;
};

// Throws UsageError.
Settings read_settings(const MockOptions& options, Settings settings = {});

}  // namespace saunter::simulated
