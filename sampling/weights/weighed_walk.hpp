#pragma once

#include <cstdint>
#include <functional>

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/plan.hpp"
#include "sampling/walks/trace.hpp"
#include "sampling/weights/estimate.hpp"
#include "sampling/weights/weighted_rows.hpp"

namespace saunter {

// A variable, given an account and its stated degree.
using AccountVariable = std::function<double(AccountKey, std::uint32_t)>;

// What one visit adds to the two sums of a weighted mean.
struct Term {
  float weight = 0;
  float weighted_value = 0;
};

using Terms = LargeVector<Term>;

struct WeighingRequest {
  AccountVariable variable;  // of the terms
  bool with_size = false;
  // If set, it gets the weighted sample of follows: each list that was read, with the weight of each of its slots.
  std::function<void(const Neighbours&, const RowWeight&)> take_follows;
};

// What each way of weighing gives.
struct WeighedWalk {
  WeightedRows rows;
  std::optional<Estimate> population_size;
  Terms terms;                 // for each visit
  std::size_t first_term = 0;  // those before it are burn-in
  std::size_t visited = 0;     // distinct accounts
  std::size_t seen = 0;        // by the balanced walk, in any list
  std::function<bool(AccountKey)> has_seen;
  std::size_t visits_to_last_region = 0;
  std::size_t tour_visits = 0;        // of the tours that count
  std::size_t unfinished_visits = 0;  // of those, in tours that were cut off
  std::size_t blocks = 0;             // of a survey
  bool is_census = false;
  double heaviest_slots = 0;  // of a survey: the share of all slots that one drawn account stands in for
  // Of a survey: those between two accounts whose lists cannot be read, if follows mix at random.
  double share_of_follows_unseen = 0;
};

inline std::size_t burn_in_rounds(const Plan& plan, const Trace& trace) {
  return static_cast<std::size_t>(plan.burn_in * static_cast<double>(trace.rounds()));
}

}  // namespace saunter
