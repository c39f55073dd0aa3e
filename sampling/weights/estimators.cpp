#include "sampling/weights/estimators.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <limits>

#include "base/invariant.hpp"
#include "sampling/weights/jackknife.hpp"

namespace saunter {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

Verdict without_convergence(Verdict verdict) {
  return verdict == Verdict::converged ? Verdict::not_converged : verdict;
}

// The half width of the interval of `scale(ratio)`; empty if some replicate has no ratio.
template <class Scale>
std::optional<double> ratio_half_width(const RatioSums& sums, Scale scale) {
  std::vector<double> values;
  for (std::size_t part = 0; part < sums.numerators.size(); ++part) {
    values.push_back(scale(sums.numerators[part] / sums.denominators[part]));
    if (!std::isfinite(values.back())) return std::nullopt;
  }
  const auto replicates = std::span{values}.subspan(1);
  if (replicates.size() < 2) return std::nullopt;
  return interval_factor(replicates.size()) * std::sqrt(jackknife_variance(values[0], replicates));
}

}  // namespace

// Korn and Graubard (1998): Clopper and Pearson's interval for as many independent draws as the sample is worth, less
// an allowance for the few degrees of freedom.
Estimate with_binomial_interval_if_rare(Estimate share, std::size_t replicates) {
  constexpr double normal_factor = 1.959963984540054;
  if (!share.low) return share;
  const double rarer_answers = share.ess * std::min(share.value, 1 - share.value);
  if (rarer_answers >= parameters::weighing::least_effective_size && *share.low >= 0 && *share.high <= 1) return share;
  const double draws = share.ess * std::pow(normal_factor / interval_factor(replicates), 2);
  const double yes = draws * share.value;
  const double no = draws * (1 - share.value);
  share.low = yes > 0 ? boost::math::ibeta_inv(yes, no + 1, 0.025) : 0;
  share.high = no > 0 ? boost::math::ibeta_inv(yes + 1, no, 0.975) : 1;
  return share;
}

MeanEstimator::MeanEstimator(std::size_t replicates) : replicates_(replicates) {}

template <class Number>
void MeanEstimator::accumulate(double value, double weight, double squared_weights,
                               std::span<const Number> replicate_weights) {
  invariant(replicate_weights.size() == replicates_.size(), "each row has all replicates");
  if (!origin_) origin_ = value;
  const double distance = value - *origin_;
  whole_.weight += weight;
  whole_.weighted_value += weight * distance;
  weighted_squares_ += weight * distance * distance;
  squared_weights_ += squared_weights;
  for (std::size_t replicate = 0; replicate < replicates_.size(); ++replicate) {
    replicates_[replicate].weight += replicate_weights[replicate];
    replicates_[replicate].weighted_value += replicate_weights[replicate] * distance;
  }
}

void MeanEstimator::add(double value, const RowWeight& weight) {
  accumulate(value, weight.whole, weight.whole * weight.whole, weight.replicates);
}

void MeanEstimator::add_group(double value, double weight, double squared_weights,
                              std::span<const double> replicate_weights) {
  accumulate(value, weight, squared_weights, replicate_weights);
}

Estimate MeanEstimator::result(CrawlQuality crawl) const {
  Estimate estimate{.value = no_value, .verdict = without_convergence(crawl.verdict)};
  if (whole_.weight <= 0) return estimate;
  const double mean = whole_.weighted_value / whole_.weight;
  estimate.value = *origin_ + mean;
  const double even_accounts = whole_.weight * whole_.weight / squared_weights_;
  if (crawl.is_census) return {estimate.value, estimate.value, estimate.value, even_accounts, crawl.verdict};
  if (replicates_.size() < 2) return estimate;

  std::vector<double> means;
  for (const Sums& sums : replicates_) {
    if (sums.weight <= 0) return estimate;
    means.push_back(sums.weighted_value / sums.weight);
  }
  const double variance = jackknife_variance(mean, means);
  const double half_width = interval_factor(means.size()) * std::sqrt(variance);
  estimate.low = estimate.value - half_width;
  estimate.high = estimate.value + half_width;

  // Where the replicates do not differ, as for a constant, the weights alone say how much was seen.
  const double spread = std::max(weighted_squares_ / whole_.weight - mean * mean, 0.0);
  estimate.ess = variance > spread * 1e-12 && spread > 0 ? spread / variance : even_accounts;
  const double needed =
      std::clamp(even_accounts / parameters::verdict::clustered_design_effect,
                 parameters::weighing::least_effective_size, parameters::verdict::least_effective_size);
  if (std::min(estimate.ess, even_accounts) >= needed) estimate.verdict = crawl.verdict;
  return estimate;
}

Estimate MeanEstimator::share(CrawlQuality crawl) const {
  return crawl.is_census ? result(crawl) : with_binomial_interval_if_rare(result(crawl), replicates_.size());
}

void RatioSums::add(double numerator, double denominator, const RowWeight& weight) {
  for (std::size_t sample = 0; sample < numerators.size(); ++sample) {
    const double each = sample == 0 ? weight.whole : weight.replicates[sample - 1];
    numerators[sample] += each * numerator;
    denominators[sample] += each * denominator;
  }
}

std::optional<Estimate> RatioSums::as_share(std::size_t observations) const {
  if (denominators[0] <= 0) return std::nullopt;
  Estimate share{.value = numerators[0] / denominators[0]};
  const auto half_width = ratio_half_width(*this, [](double ratio) { return ratio; });
  if (!half_width) return share;
  const std::size_t replicates = numerators.size() - 1;
  const double error = *half_width / interval_factor(replicates);
  share.low = share.value - *half_width;
  share.high = share.value + *half_width;
  share.ess = error > 1e-9 ? share.value * (1 - share.value) / (error * error) : static_cast<double>(observations);
  return with_binomial_interval_if_rare(share, replicates);
}

std::optional<Estimate> RatioSums::as_size(std::size_t seen) const {
  if (denominators[0] <= 0) return std::nullopt;
  const auto least = static_cast<double>(seen);
  Estimate size{.value = std::max(numerators[0] / denominators[0], least)};
  if (const auto half_width = ratio_half_width(*this, [](double ratio) { return std::log(ratio); })) {
    size.low = std::max(size.value / std::exp(*half_width), least);
    size.high = size.value * std::exp(*half_width);
  }
  return size;
}

double top_share(std::span<const WeightedValue> sorted, double top) {
  double left = 0;
  double total = 0;
  for (const auto& [value, weight] : sorted) {
    left += top * weight;
    total += weight * value;
  }
  double of_top = 0;
  for (auto part = sorted.rbegin(); part != sorted.rend() && left > 0; left -= part++->weight)
    of_top += std::min(left, part->weight) * part->value;
  return of_top / total;
}

double gini(std::span<const WeightedValue> sorted) {
  double weights = 0;
  double total = 0;
  double twice_the_area = 0;
  for (const auto& [value, weight] : sorted) {
    twice_the_area += weight * (2 * total + weight * value);
    weights += weight;
    total += weight * value;
  }
  return 1 - twice_the_area / (weights * total);
}

struct QuantileEstimator::Table {
  std::size_t replicates = 0;
  boost::unordered_flat_map<double, std::uint32_t> rows;
  // For each distinct value: its weight, its squared weights, and its weight in each replicate.
  std::vector<double> sums;

  std::size_t width() const { return replicates + 2; }
  double weight(std::size_t row) const { return sums[row * width()]; }
};

QuantileEstimator::QuantileEstimator(std::size_t replicates) : table_(std::make_unique<Table>()) {
  table_->replicates = replicates;
}
QuantileEstimator::QuantileEstimator(QuantileEstimator&&) noexcept = default;
QuantileEstimator& QuantileEstimator::operator=(QuantileEstimator&&) noexcept = default;
QuantileEstimator::~QuantileEstimator() = default;

void QuantileEstimator::add(double value, const RowWeight& weight) {
  Table& table = *table_;
  const auto [entry, is_new] = table.rows.try_emplace(value, static_cast<std::uint32_t>(table.rows.size()));
  if (is_new) table.sums.resize(table.sums.size() + table.width());
  const auto sums = std::span{table.sums}.subspan(entry->second * table.width());
  sums[0] += weight.whole;
  sums[1] += weight.whole * weight.whole;
  for (std::size_t replicate = 0; replicate < table.replicates; ++replicate) {
    sums[2 + replicate] += weight.replicates[replicate];
  }
}

Estimate QuantileEstimator::share_between(double low, double high, CrawlQuality crawl) const {
  const Table& table = *table_;
  MeanEstimator inside{table.replicates};
  for (const auto& [value, row] : table.rows) {
    const auto sums = std::span{table.sums}.subspan(row * table.width(), table.width());
    inside.add_group(low <= value && value < high ? 1 : 0, sums[0], sums[1], sums.subspan(2));
  }
  return inside.share(crawl);
}

Estimate QuantileEstimator::concentration(const std::function<double(std::span<const WeightedValue>)>& figure,
                                          CrawlQuality crawl) const {
  const Table& table = *table_;
  std::vector<std::pair<double, std::uint32_t>> sorted(table.rows.begin(), table.rows.end());
  std::ranges::sort(sorted);
  const auto figure_of = [&](std::size_t column) {
    std::vector<WeightedValue> values;
    values.reserve(sorted.size());
    for (const auto& [value, row] : sorted) values.push_back({value, table.sums[row * table.width() + column]});
    return figure(values);
  };
  const double value = figure_of(0);
  if (crawl.is_census) return {value, value, value, 0, crawl.verdict};
  std::vector<double> replicates(table.replicates);
  for (std::size_t replicate = 0; replicate < replicates.size(); ++replicate)
    replicates[replicate] = figure_of(2 + replicate);
  const double variance = replicates.size() < 2 ? no_value : jackknife_variance(value, replicates);
  if (!std::isfinite(variance)) return {.value = value, .verdict = without_convergence(crawl.verdict)};
  const double half_width = interval_factor(replicates.size()) * std::sqrt(variance);
  return {value, std::max(value - half_width, 0.0), std::min(value + half_width, 1.0), 0, crawl.verdict};
}

Estimate QuantileEstimator::result(double share, CrawlQuality crawl) const {
  const Table& table = *table_;
  std::vector<std::pair<double, std::uint32_t>> sorted(table.rows.begin(), table.rows.end());
  std::ranges::sort(sorted);
  double total = 0;
  for (const auto& [value, row] : sorted) total += table.weight(row);
  if (total <= 0) return {.value = no_value, .verdict = without_convergence(crawl.verdict)};

  const auto value_at = [&](double wanted) {
    double reached = 0;
    for (const auto& [value, row] : sorted) {
      reached += table.weight(row);
      if (reached >= (wanted - 1e-12) * total && reached > 0) return value;
    }
    return sorted.back().first;
  };
  const double quantile = value_at(share);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  // Everybody is at or below the largest value, so there only the share below it shows the error.
  const double bound = quantile < sorted.back().first ? std::nextafter(quantile, infinity) : quantile;
  const Estimate reached = share_between(-infinity, bound, crawl);
  Estimate estimate{.value = quantile, .ess = reached.ess, .verdict = reached.verdict};
  if (!reached.high) return estimate;
  estimate.low = value_at(share - (reached.value - *reached.low));
  estimate.high = value_at(share + (*reached.high - reached.value));
  // The chance that not one of so many draws lies beyond the true quantile.
  const double all_on_one_side = std::pow(std::max(share, 1 - share), reached.ess);
  if (all_on_one_side > 0.025 && !crawl.is_census) estimate.verdict = without_convergence(estimate.verdict);
  return estimate;
}

}  // namespace saunter
