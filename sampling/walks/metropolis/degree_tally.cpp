#include "sampling/walks/metropolis/degree_tally.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <ranges>

namespace saunter {

DegreeTally::DegreeTally(std::vector<double> degrees, double beta) : beta_(beta) {
  boost::sort::pdqsort(degrees.begin(), degrees.end());
  for (const double degree : degrees) {
    if (bins_.empty() || bins_.back().degree != degree) bins_.push_back({degree});
    ++bins_.back().slots;
  }
  add_up();
}

void DegreeTally::move(std::uint32_t slots, double from, double to) {
  auto target = std::ranges::lower_bound(bins_, to, {}, &Bin::degree);
  if (target == bins_.end() || target->degree != to) target = bins_.insert(target, {to});
  target->slots += slots;
  const auto source = std::ranges::lower_bound(bins_, from, {}, &Bin::degree);
  source->slots -= slots;
  if (source->slots == 0) bins_.erase(source);
  add_up();
}

// Always from the bins and in their order, so that a tally that was updated equals one that was built afresh.
void DegreeTally::add_up() {
  beta_total_ = 0;
  std::uint32_t above = 0;
  for (Bin& bin : std::views::reverse(bins_)) {
    bin.slots_above = above;
    above += bin.slots;
    beta_total_ += bin.slots * beta_weight(bin.degree);
  }
}

double DegreeTally::beta_weight(double degree) const {
  const double least = bins_.front().degree;
  return degree == least ? 1 : std::pow(least / degree, beta_);
}

double DegreeTally::reselect_chance(double degree) const {
  const auto bin = std::ranges::lower_bound(bins_, degree, {}, &Bin::degree);
  if (bin == bins_.end()) return 0;
  const double length = bins_.front().slots + bins_.front().slots_above;
  const double not_above = bin->degree == degree ? bin->slots : 0;
  return (2.0 * (bin->slots + bin->slots_above) - not_above) / (length * length);
}

}  // namespace saunter
