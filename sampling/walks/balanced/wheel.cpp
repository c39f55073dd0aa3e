#include "sampling/walks/balanced/wheel.hpp"

#include <algorithm>

#include "base/invariant.hpp"

namespace saunter {

// A tie has the same width from both its ends, which is what makes the stationary distribution known.
Wheel::Wheel(const Neighbourhood& list, const SeenAccounts& seen, const Chart& chart,
             const parameters::Touring& touring) {
  const auto worth_of_tie_end = [&](bool charted, double degree, double slots) {
    return charted ? 1 : 1 - touring.leaf_discount * std::min(slots / degree, 1.0);
  };
  const SeenRank own = seen.rank(list.account);
  const double degree = list.degree;
  ends_.reserve(list.ties.size() + 1);
  double end = chart.gate(own);
  ends_.push_back(end);
  for (const Tie& tie : list.ties) {
    const bool charted = chart.holds(seen.rank(tie.account));
    if (tie.open && !(charted && chart.holds(own))) {
      end += tie.slots * (1 / degree + 1.0 / tie.degree) * worth_of_tie_end(chart.holds(own), degree, tie.slots) *
             worth_of_tie_end(charted, tie.degree, tie.slots);
    }
    ends_.push_back(end);
  }
}

std::size_t Wheel::exit(std::size_t entry_arc, Rng& rng, const parameters::Touring& touring) const {
  const double turn = circumference();
  invariant(turn > 0, "a wheel that is turned has a way out");
  const bool has_entry = width(entry_arc) > 0;
  double point = has_entry ? ends_[entry_arc] - rng.unit() * width(entry_arc) : rng.unit() * turn;
  point += (touring.least_turn + touring.turn_spread * rng.unit()) * turn;
  if (point >= turn) point -= turn;
  const auto arc = std::ranges::upper_bound(ends_, point);
  return static_cast<std::size_t>((arc == ends_.end() ? std::ranges::lower_bound(ends_, turn) : arc) - ends_.begin());
}

}  // namespace saunter
