#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

namespace saunter::comparison {

// What a metric is measured against. `end` is the whole run, and the last two carry distributions at its end.
enum class Along : std::uint8_t { end, steps, queries, requests, records, money, followers, assortativity };

struct AlongInfo {
  std::string_view name;
  std::string_view label;
};

inline constexpr std::array<AlongInfo, 8> along_infos{{{"end", "End of the run"},
                                                       {"steps", "Steps of each walker"},
                                                       {"queries", "Queries"},
                                                       {"requests", "Requests"},
                                                       {"records", "Records"},
                                                       {"money", "Dollars"},
                                                       {"followers", "Followers"},
                                                       {"assortativity", "Local assortativity × accounts"}}};

constexpr const AlongInfo& info_of(Along along) { return along_infos[static_cast<std::size_t>(along)]; }

enum class Metric : std::uint8_t {
  steps,
  queries,
  requests,
  records,
  money,
  stays,
  stay_share,
  unique_accounts,
  visits_per_account,
  l1_distance,
  degree_of_visits,
  degree_of_accounts,
  degree_error,
  components,
  categories,  // of one attribute
  conductance,
  followers_error,
  label_error,
  cdf_error,
  covered,
  interval_width,
  converged,
  approximate,
  covered_if_converged,
  assortativity_gap,
  assortativity_cdf,
  ccdf_estimated,
  ccdf_of_accounts,
};

struct MetricInfo {
  enum class Kind : std::uint8_t {
    count,  // spans powers of ten
    share,
    ratio,  // to the truth
    error,  // summed up by its root mean square
    other,
  };

  std::string_view name;
  std::string_view label;
  Kind kind = Kind::other;
};

inline constexpr std::array<MetricInfo, 28> metric_infos{{
    {"steps", "Steps of each walker", MetricInfo::Kind::count},
    {"queries", "Queries", MetricInfo::Kind::count},
    {"requests", "Requests", MetricInfo::Kind::count},
    {"records", "Records", MetricInfo::Kind::count},
    {"money", "Dollars", MetricInfo::Kind::count},
    {"stays", "Stays", MetricInfo::Kind::count},
    {"stay_share", "Stays, as a share of steps", MetricInfo::Kind::share},
    {"unique_accounts", "Unique accounts", MetricInfo::Kind::count},
    {"visits_per_account", "Visits per account"},
    {"l1_distance", "L¹ distance from uniform"},
    {"e_r", "Mean degree of visits, Eᵣ(k) / truth", MetricInfo::Kind::ratio},
    {"e_u", "Mean degree of accounts, Eᵤ(k) / truth", MetricInfo::Kind::ratio},
    {"e_r_error", "RMS error of Eᵣ(k)", MetricInfo::Kind::error},
    {"components", "Connected components", MetricInfo::Kind::count},
    {"categories", "Categories found"},
    {"conductance", "Conductance across the cut", MetricInfo::Kind::count},
    {"mean_followers", "RMS error of mean followers", MetricInfo::Kind::error},
    {"label_share", "RMS error of the label's share", MetricInfo::Kind::error},
    {"follower_cdf", "RMS gap between follower CDFs", MetricInfo::Kind::error},
    {"covered", "Intervals that hold the truth", MetricInfo::Kind::share},
    {"interval_width", "Interval's width / truth"},
    {"converged", "Converged runs", MetricInfo::Kind::share},
    {"approximate", "Approximate runs", MetricInfo::Kind::share},
    {"covered_if_converged", "Converged intervals that hold the truth", MetricInfo::Kind::share},
    {"assortativity_gap", "Gap between assortativity CDFs"},
    {"assortativity_cdf", "Share of accounts at or below", MetricInfo::Kind::share},
    {"ccdf_estimated", "Estimated share with at least so many", MetricInfo::Kind::count},
    {"ccdf_of_accounts", "Share of visited accounts with at least so many", MetricInfo::Kind::count},
}};

constexpr const MetricInfo& info_of(Metric metric) { return metric_infos[static_cast<std::size_t>(metric)]; }

// Where a value belongs: which curve, and where on it.
struct Point {
  Metric metric = Metric::steps;
  std::uint16_t attribute = 0;  // for `categories`: its index among the truth's
  Along along = Along::end;
  double at = 0;

  friend auto operator<=>(const Point&, const Point&) = default;
};

struct Measurement {
  Point point;
  double value = 0;
};

}  // namespace saunter::comparison
