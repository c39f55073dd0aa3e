#pragma once

#include <vector>

#include "base/random.hpp"
#include "sampling/walks/balanced/seen_accounts.hpp"

namespace saunter {

// The ways out of an account round a circle: its gate, if it has one, and then its ties, each as wide as its weight.
// Turning by a random angle keeps a uniform point uniform, so it leaves the walk's stationary distribution alone,
// while about half a turn seldom leads straight back.
class Wheel {
 public:
  // Arc 0 is the gate, and arc n + 1 is tie n.
  static constexpr std::size_t gate_arc = 0;

  Wheel(const Neighbourhood& list, const SeenAccounts& seen, const Chart& chart, const parameters::Touring& touring);

  // An account is visited in proportion to this.
  double circumference() const { return ends_.back(); }
  double width(std::size_t arc) const { return ends_[arc] - (arc == 0 ? 0 : ends_[arc - 1]); }
  // The arc by which a walker leaves. Any point serves as its entry if that arc has no width.
  std::size_t exit(std::size_t entry_arc, Rng& rng, const parameters::Touring& touring) const;

 private:
  std::vector<double> ends_;
};

}  // namespace saunter
