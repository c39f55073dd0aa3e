#pragma once

#include <cstdint>
#include <vector>

#include "sampling/graph/account.hpp"

namespace saunter {

// A chart, as what has changed since the one before. The accounts are in order of key. The frontier is those that
// have been added, and neither read nor closed.
struct ChartRecord {
  std::uint64_t round = 0;         // the first in which a tour could begin on it
  double gates = 0;                // G, the width of all gates; 0 once every account that can be reached has been read
  std::vector<AccountKey> added;   // to S
  std::vector<AccountKey> read;    // their lists are now part of the chart
  std::vector<AccountKey> closed;  // dead ends
  // Too large until now. Earlier tours could not reach what lies behind them, and so no longer count.
  std::vector<AccountKey> reopened;

  friend bool operator==(const ChartRecord&, const ChartRecord&) = default;
};

// What the walk chose at one visit. Widths are those on the chart of the visit's tour.
struct TourStep {
  bool left_by_gate = false;     // the walker's last tour has finished, and was not cut off
  bool entered_by_gate = false;  // a tour begins here, as opposed to an escape from a forgotten account
  double width = 0;              // W, of the visited account's gate and slots
  double refused_width = 0;      // on a stay: of each slot that leads to the refused account

  friend bool operator==(const TourStep&, const TourStep&) = default;
};

// All that weighing needs to know of the balanced walk's choices, so that it never depends on how they were made.
struct TourRecord {
  std::vector<ChartRecord> charts;
  std::vector<TourStep> steps;  // one for each visit, until everything has been read

  bool is_census() const { return !charts.empty() && charts.back().gates <= 0; }
};

}  // namespace saunter
