#pragma once

#include <vector>

#include "sampling/weights/weighed_walk.hpp"

namespace saunter {

// The figures by which a crawl is judged. Those that need a variable take the logarithm of degree, which every account
// has, and which no celebrity can sway.
struct Evidence {
  std::size_t accounts = 0;  // in the sample
  std::size_t rounds = 0;
  std::size_t visited = 0;  // distinct accounts
  std::size_t blocks = 0;   // of a survey
  bool is_census = false;
  bool has_intervals = false;
  bool has_bottleneck = false;
  bool has_cut_lists = false;
  double split_r_hat = 0;       // how much more the halves of the walkers' paths differ than their visits suggest
  double effective_size = 0;    // in independent uniform draws
  double tour_visits = 0;       // the balanced walk's visits that count
  double share_unfinished = 0;  // of those visits, in tours that were cut off
  double last_region_at = 0;    // the share of all visits that it took to enter a region that tours had missed
  std::optional<Estimate> out_of_reach;
  // Of a balanced walk that is too short: the geometric mean degree of the accounts seen, which is about what its later
  // visits will have, and the mean of its visits so far.
  double degree_seen = parameters::planning::typical_degree;
  double degree_visited = parameters::planning::typical_degree;
  double heaviest_share = 0;  // of the weight, that one visit carries
};

double diagnostic_value(AccountKey account, std::uint32_t degree);

// The walk's terms are those of `diagnostic_value`.
Evidence gather_evidence(const Plan& plan, const Trace& trace, const WeighedWalk& walk, GraphView& graph);

enum class Sign : std::uint8_t {
  cut_lists,
  island,
  bottleneck,
  confined,
  late_region,
  too_short,
  walkers_disagree,
  little_information,
  heavy_visit
};

// Why the crawl has not converged. Of the signs that more budget would cure, it gives only the first.
std::vector<Sign> signs_of_trouble(const Plan& plan, const Evidence& evidence);
// How many times as long the crawl must be before it can be judged.
double shortfall_in_length(const Plan& plan, const Evidence& evidence);

}  // namespace saunter
