#pragma once

#include <vector>

#include "sampling/weights/tours/calibration.hpp"

// A visit gives 1/(W k) along each of its slots to the far end, of degree k, unless its chart holds that account. A
// finished tour gives 1/G to each account that its chart does hold. docs/method.md shows that the two agree in
// expectation. Both functions reorder the stops, so as to read each list as seldom as they can.
namespace saunter {

// What has to be known before any weight is given.
struct CreditTally {
  RowIndex credited;
  Terms terms;
  std::vector<FrontierTotals> excesses;  // for each tour, as `TourFactors` takes them
};

CreditTally tally_credit(Tours& tours, const Charts& charts, std::size_t visits, GraphView& graph,
                         const AccountVariable& variable);

// Adds the credit of all tours to the rows. Returns that of an account which every chart holds, and so the weight that
// one account amounts to.
PerSample give_credit(Tours& tours, const Charts& charts, const TourFactors& factors, GraphView& graph,
                      const WeighingRequest& request, const RowIndex& index, WeightedRows& rows);

}  // namespace saunter
