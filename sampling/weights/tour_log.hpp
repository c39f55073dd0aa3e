#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sampling/walks/balanced/itinerary.hpp"
#include "sampling/weights/rows.hpp"
#include "sampling/weights/terms.hpp"

namespace saunter {

// Totals of two kinds of frontier account, those of low and of high degree.
using FrontierTotals = std::array<double, 2>;

struct SlotCounts {
  double all = 0;
  double mutual = 0;
};

// What weighing needs to know of a chart after the itinerary has dropped it.
struct ChartSummary {
  std::uint64_t round = 0;
  std::size_t accounts = 0;
  double emphasis = 0;  // of a visit on this chart: later ones have less left to estimate
  double per_tour = 0;  // the weight that a finished tour gives to each charted account, before emphasis
  FrontierTotals frontier{};
  SlotCounts absorbed;
};

struct Tour {
  std::uint32_t chart = 0;
  std::uint32_t visits = 0;
  std::size_t last_visit = 0;  // its place in the trace
  double emphasis = 0;         // none if it is not to count
  bool finished = false;       // it came to a gate
  FrontierTotals credit_to_frontier{};
  SlotCounts slots;
};

// A visit that gives credit.
struct TourStop {
  AccountKey account;
  std::uint32_t tour;
  float share;          // one over the wheel's circumference
  float refused_slots;  // the slots that this visit's refusal stands for, if it was followed by one
};

// A stored balanced walk, taken apart into its tours.
struct TourLog {
  Itinerary itinerary;
  std::vector<ChartSummary> charts;
  std::vector<Tour> tours;
  std::vector<TourStop> stops;
  Terms terms;  // for each visit until the atlas is complete
  SlotCounts absorbed;
  RowIndex credited;
  std::vector<AccountKey> departed;  // they proved, on trying, to be no members of the population
  std::size_t lists = 0;
  std::size_t dead_ends = 0;  // those that only trying revealed
};

TourLog log_tours(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable);

// Calls `give(account, degree, credit)` for what a visit gives to the accounts that its chart does not hold, times the
// wheel's circumference. Each slot brings an equal part of its far end's due. An account's own visits make up the
// parts that no neighbour can bring: those of unlisted slots and of slots to dead ends.
template <class Give>
void each_credit(const Neighbourhood& list, const Atlas& atlas, std::size_t charted, Give give) {
  double open = 0;
  for (const Tie& tie : list.ties) {
    open += tie.open ? tie.slots : 0;
    if (tie.counted && atlas.place(tie.account) >= charted) {
      give(tie.account, tie.degree, static_cast<double>(tie.slots) / tie.degree);
    }
  }
  if (list.counted && open != list.degree && atlas.place(list.account) >= charted) {
    give(list.account, list.degree, 1 - open / list.degree);
  }
}

}  // namespace saunter
