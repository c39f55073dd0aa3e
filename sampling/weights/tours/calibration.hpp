#pragma once

#include <array>
#include <span>
#include <vector>

#include "sampling/graph/neighbourhood.hpp"
#include "sampling/weights/jackknife.hpp"
#include "sampling/weights/tours/charts.hpp"
#include "sampling/weights/tours/tours.hpp"

namespace saunter {

// Totals of two kinds of frontier account, those of low and of high degree.
using FrontierTotals = std::array<double, 2>;

// The frontier of one chart after another. If its accounts were credited like unseen ones, each would expect 1/G from
// a tour, which is known without any tour: so the error of that credit shows how the tours were unlucky.
class Frontier {
 public:
  Frontier(const Charts& charts, GraphView& graph) : charts_(charts), graph_(graph), accounts_(charts.rows()) {}

  // It begins on the blank chart.
  void move_to_next_chart();
  // How many of its accounts have slots that no list on the chart shows. Only those take part.
  FrontierTotals size() const { return size_; }
  // What a visit gives them, times W: as `each_credit`, but an account's due is spread over those slots.
  FrontierTotals credit_from(const Neighbourhood& list) const;

 private:
  struct Account {
    std::uint32_t degree = 1;
    std::uint32_t unmet = 0;  // slots
  };

  std::size_t kind_of(std::uint32_t degree) const { return degree > high_degree_ ? 1 : 0; }

  const Charts& charts_;
  GraphView& graph_;
  std::uint32_t chart_ = 0;
  std::vector<Account> accounts_;  // by the charts' rows
  double high_degree_ = 0;         // the harmonic mean
  FrontierTotals size_{};
};

// How much each tour counts in the whole sample and in each replicate. Tours are dealt to the parts in turn.
//
// A tour's weight w is tilted to w (1 - b'x / n), where x is w times its excess, n its length, and b is such that the
// tilted excesses sum to zero (linear calibration: Deville and Särndal 1992). Each replicate has its own b.
class TourFactors {
 public:
  // A tour's excess is its credit to the frontier, less its due times the frontier's size.
  TourFactors(const Tours& tours, std::span<const FrontierTotals> excesses, std::size_t replicates);

  PerSample of(std::size_t tour) const;

 private:
  FrontierTotals weighted_excess(std::size_t tour) const;
  double length_of(std::size_t tour) const { return std::max(tours_[tour].visits, 1U); }
  FrontierTotals slopes_in(std::size_t sample) const;

  std::span<const Tour> tours_;
  std::span<const FrontierTotals> excesses_;
  std::size_t replicates_;
  std::vector<std::uint8_t> part_of_;
  std::array<FrontierTotals, PerSample{}.size()> slopes_{};
};

}  // namespace saunter
