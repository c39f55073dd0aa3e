#pragma once

#include <cstdint>
#include <vector>

namespace saunter {

// How many of an account's slots lead to each degree. That is all that a proposal's probability depends on, and it
// stays small even for a list of millions. A dead end has an infinite degree.
class DegreeTally {
 public:
  DegreeTally(std::vector<double> degrees, double beta);

  void move(std::uint32_t slots, double from, double to);
  std::size_t bins() const { return bins_.size(); }

  // d^-beta, as a share of the largest on the list.
  double beta_weight(double degree) const;
  // The chance that beta-MHRW, or Reselecting-MHRW, proposes one given slot of this degree.
  double beta_chance(double degree) const { return beta_weight(degree) / beta_total_; }
  double reselect_chance(double degree) const;

 private:
  struct Bin {
    double degree = 0;
    std::uint32_t slots = 0;
    std::uint32_t slots_above = 0;
  };

  void add_up();

  std::vector<Bin> bins_;  // ascending, and none empty
  double beta_;
  double beta_total_ = 0;
};

}  // namespace saunter
