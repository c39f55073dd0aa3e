#include "sampling/weights/weighted_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/invariant.hpp"

namespace saunter {

WeightedRows RowIndex::seal(std::size_t replicates) {
  invariant(rows_before_.empty(), "an index is sealed once");
  WeightedRows rows{.replicates = replicates};
  rows.accounts.reserve(size_);
  for (std::size_t word = 0; word < words_.size(); ++word) {
    rows_before_.push_back(static_cast<std::uint32_t>(rows.accounts.size()));
    for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
      rows.accounts.push_back(key_at(64 * word + static_cast<std::size_t>(std::countr_zero(bits))));
    }
  }
  rows.weight.resize(size_);
  rows.replicate_weight.resize(size_ * replicates);
  return rows;
}

void WeightedRows::normalise() {
  double total = 0;
  std::vector<double> totals(replicates);
  std::size_t kept = 0;
  for (std::size_t row = 0; row < accounts.size(); ++row) {
    if (weight[row] <= 0) continue;
    accounts[kept] = accounts[row];
    total += weight[kept] = weight[row];
    for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
      const float part = replicate_weight[row * replicates + replicate];
      totals[replicate] += replicate_weight[kept * replicates + replicate] = part;
    }
    ++kept;
  }
  invariant(std::isfinite(total), "weights are finite");
  if (std::ranges::any_of(totals, [](double sum) { return sum <= 0; })) replicates = 0;
  accounts.resize(kept);
  weight.resize(kept);
  replicate_weight.resize(kept * replicates);
  for (std::size_t row = 0; row < kept; ++row) {
    weight[row] /= total;
    for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
      float& part = replicate_weight[row * replicates + replicate];
      part = static_cast<float>(part / totals[replicate]);
    }
  }
}

}  // namespace saunter
