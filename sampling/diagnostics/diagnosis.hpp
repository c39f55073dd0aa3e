#pragma once

#include <span>

#include "sampling/weights/terms.hpp"
#include "sampling/weights/weights.hpp"

namespace saunter {

// The signs by which a crawl is judged. Those that need a variable take the logarithm of degree, which every account
// has, and which no celebrity can sway.
struct Evidence {
  std::size_t accounts = 0;  // in the sample
  std::size_t rounds = 0;
  std::size_t visited = 0;  // distinct accounts
  bool is_census = false;
  bool has_intervals = false;
  bool has_bottleneck = false;
  double split_r_hat = 0;     // how much more the halves of the walkers' paths differ than their visits suggest
  double effective_size = 0;  // in independent uniform draws
  double tour_visits = 0;     // the balanced walk's visits that count
  double tour_length = 0;     // of the tour that such a visit is part of, on average
  double heaviest_share = 0;  // of the weight, that one visit carries
};

double diagnostic_value(AccountKey account, std::uint32_t degree);

// `terms` are those of `diagnostic_value`, in whole rounds. `visited` and the tours are left to the caller.
Evidence gather_evidence(const Plan& plan, const Trace& trace, std::span<const Term> terms, const Weights& weights,
                         GraphView& graph);

Diagnosis diagnose(const Plan& plan, const Evidence& evidence);

}  // namespace saunter
