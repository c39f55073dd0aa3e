#include "sampling/weights/rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sampling/weights/estimators.hpp"

namespace saunter {
namespace {

// The half width of the interval of `scale(ratio)`; empty if some replicate has no ratio.
template <class Scale>
std::optional<double> ratio_half_width(const RatioSums& sums, Scale scale) {
  std::vector<double> values;
  for (std::size_t part = 0; part < sums.above.size(); ++part) {
    values.push_back(scale(sums.above[part] / sums.below[part]));
    if (!std::isfinite(values.back())) return std::nullopt;
  }
  const auto replicates = std::span{values}.subspan(1);
  if (replicates.size() < 2) return std::nullopt;
  return interval_factor(replicates.size()) * std::sqrt(jackknife_variance(values[0], replicates));
}

}  // namespace

void RowIndex::seal(Weights& weights, std::size_t parts) {
  // Replicates are most of a large sample's memory, and a large sample can spare the tenth that fewer add to an
  // interval's width.
  constexpr std::size_t large_sample = 2'000'000;
  weights.replicates = parts < 2 ? 0 : std::min(parts, size_ > large_sample ? most_replicates / 2 : most_replicates);
  weights.accounts.reserve(size_);
  for (std::size_t word = 0; word < words_.size(); ++word) {
    rows_before_.push_back(static_cast<std::uint32_t>(weights.accounts.size()));
    for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
      weights.accounts.push_back(key_at(64 * word + static_cast<std::size_t>(std::countr_zero(bits))));
    }
  }
  weights.weight.resize(size_);
  weights.replicate_weight.resize(size_ * weights.replicates);
}

void normalise(Weights& weights) {
  const std::size_t replicates = weights.replicates;
  double total = 0;
  std::vector<double> totals(replicates);
  std::size_t kept = 0;
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    if (weights.weight[row] <= 0) continue;
    weights.accounts[kept] = weights.accounts[row];
    total += weights.weight[kept] = weights.weight[row];
    for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
      const float weight = std::max(weights.replicate_weight[row * replicates + replicate], 0.0F);
      totals[replicate] += weights.replicate_weight[kept * replicates + replicate] = weight;
    }
    ++kept;
  }
  if (std::ranges::find(totals, 0.0) != totals.end()) weights.replicates = 0;
  weights.accounts.resize(kept);
  weights.weight.resize(kept);
  weights.replicate_weight.resize(kept * weights.replicates);
  for (std::size_t row = 0; row < kept; ++row) {
    weights.weight[row] /= total;
    for (std::size_t replicate = 0; replicate < weights.replicates; ++replicate) {
      float& weight = weights.replicate_weight[row * replicates + replicate];
      weight = static_cast<float>(weight / totals[replicate]);
    }
  }
}

std::optional<Estimate> RatioSums::as_share(std::size_t observations) const {
  if (below[0] <= 0) return std::nullopt;
  Estimate share{.value = above[0] / below[0]};
  const auto half_width = ratio_half_width(*this, [](double ratio) { return ratio; });
  if (!half_width) return share;
  const std::size_t replicates = above.size() - 1;
  const double error = *half_width / interval_factor(replicates);
  share.low = share.value - *half_width;
  share.high = share.value + *half_width;
  share.ess = error > 1e-9 ? share.value * (1 - share.value) / (error * error) : static_cast<double>(observations);
  return with_binomial_interval_if_rare(share, replicates);
}

std::optional<Estimate> RatioSums::as_size(std::size_t seen) const {
  if (below[0] <= 0) return std::nullopt;
  const auto least = static_cast<double>(seen);
  Estimate size{.value = std::max(above[0] / below[0], least)};
  if (const auto half_width = ratio_half_width(*this, [](double ratio) { return std::log(ratio); })) {
    size.low = std::max(size.value / std::exp(*half_width), least);
    size.high = size.value * std::exp(*half_width);
  }
  return size;
}

}  // namespace saunter
