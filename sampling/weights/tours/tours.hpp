#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sampling/weights/weighed_walk.hpp"

namespace saunter {

struct Tour {
  std::uint32_t chart = 0;  // 0 is the blank one of scouting, and n is the record's nth
  std::uint32_t visits = 0;
  std::uint32_t last_visit = 0;  // in the trace
  bool finished = false;         // it came to a gate
  double due = 0;                // the credit that it gives to each account of its chart: 1/G if it has finished
  double credit = 0;             // all that it gives, to those and to unseen accounts
  double chart_weight = 0;       // how much its chart's tours count; 0 if this one does not
  double weight = 0;             // the same, less the discount for short tours
};

// A visit, as part of its tour.
struct TourStop {
  AccountKey account;
  std::uint32_t tour;
  std::uint32_t visit;  // in the trace
  float refused_slots;  // how many slots its refusal stands for: a slot is tried in proportion to its width
  double share;         // 1/W
};

// A stored balanced walk, taken apart.
struct Tours {
  std::vector<Tour> all;  // in the order in which they began
  std::vector<TourStop> stops;
  std::size_t visited = 0;           // distinct accounts
  std::size_t dead_ends = 0;         // those that only trying revealed
  std::vector<AccountKey> departed;  // they proved, on trying, to be no members of the population

  std::uint32_t chart_of(const TourStop& stop) const { return all[stop.tour].chart; }
  std::size_t count_finished() const;  // of those that count
  // The stops from this one on that have its account and its chart.
  std::span<const TourStop> alike_from(std::size_t first) const;
};

// Tours that never found a region estimate the population without it, and can be too many for later ones to outweigh.
// This takes the weight from the earliest tours wherever more accounts have since been seen than they allow for. Each
// tour's `credit` must be set. Returns about how many visits it took to enter the last region, or 0 if none was missed.
std::size_t drop_refuted_tours(std::span<Tour> tours, std::size_t accounts_seen);

Tours split_into_tours(const Plan& plan, const Trace& trace, GraphView& graph);

}  // namespace saunter
