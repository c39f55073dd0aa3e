#include "sampling/weights/tours/calibration.hpp"

#include <algorithm>

namespace saunter {

void Frontier::move_to_next_chart() {
  const ChartRecord& changes = charts_.changes(++chart_);
  const auto entry = [&](AccountKey account) -> Account& { return accounts_[charts_.row(account).value()]; };
  for (const AccountKey account : changes.added) {
    const Profile profile = graph_.profile(account).value();
    const std::uint32_t degree = std::max(profile.degree, 1U);
    entry(account) = {degree, profile.state == AccountState::ok ? degree : 0};
  }
  for (const AccountKey account : changes.closed) {
    if (charts_.history(account).closed == chart_) entry(account).unmet = 0;
  }
  for (const AccountKey account : changes.read) {
    entry(account).unmet = 0;
    for (const AccountKey far : graph_.neighbours(account).value_or(Neighbours{}).slots) {
      if (const auto row = charts_.row(far); row && accounts_[*row].unmet > 0) --accounts_[*row].unmet;
    }
    graph_.release();
  }

  double count = 0;
  double inverse_degrees = 0;
  for (const Account& account : accounts_) {
    if (account.unmet == 0) continue;
    ++count;
    inverse_degrees += 1.0 / account.degree;
  }
  high_degree_ = count > 0 ? count / inverse_degrees : 0;
  size_ = {};
  for (const Account& account : accounts_) size_[kind_of(account.degree)] += account.unmet > 0 ? 1 : 0;
}

FrontierTotals Frontier::credit_from(const Neighbourhood& list) const {
  const auto unmet_of = [&](AccountKey account) -> double {
    const auto row = charts_.row(account);
    return row ? accounts_[*row].unmet : 0;
  };
  FrontierTotals credit{};
  double open = 0;  // slots from which tours can bring credit
  for (const Tie& tie : list.ties) {
    const Charts::History history = charts_.history(tie.account);
    if (tie.open && (history.added > chart_ || history.has_gate(chart_))) open += tie.slots;
    if (history.has_gate(chart_) && unmet_of(tie.account) > 0)
      credit[kind_of(tie.degree)] += tie.slots / unmet_of(tie.account);
  }
  if (const double unmet = unmet_of(list.account); unmet > 0) credit[kind_of(list.degree)] += 1 - open / unmet;
  return credit;
}

TourFactors::TourFactors(const Tours& tours, std::span<const FrontierTotals> excesses, std::size_t replicates)
    : tours_(tours.all), excesses_(excesses), replicates_(replicates) {
  using namespace parameters::weighing;
  std::size_t counting = 0;
  for (const Tour& tour : tours_) {
    part_of_.push_back(static_cast<std::uint8_t>(replicates == 0 ? 0 : counting % replicates));
    counting += tour.weight > 0 ? 1 : 0;
  }
  if (tours.count_finished() < least_tours_to_calibrate || 100 * tours.dead_ends > most_refused_percent * tours.visited)
    return;
  for (std::size_t sample = 0; sample <= replicates; ++sample) slopes_[sample] = slopes_in(sample);
}

PerSample TourFactors::of(std::size_t tour) const {
  const auto [low, high] = weighted_excess(tour);
  PerSample factors{};
  for (std::size_t sample = 0; sample <= replicates_; ++sample) {
    const double tilt = (slopes_[sample][0] * low + slopes_[sample][1] * high) / length_of(tour);
    factors[sample] =
        presence_of_tours(part_of_[tour], sample, replicates_) * tours_[tour].weight * std::max(1 - tilt, 0.0);
    if (sample > 0 && !tours_[tour].finished) factors[sample] *= doubt_factor(sample, replicates_);
  }
  return factors;
}

FrontierTotals TourFactors::weighted_excess(std::size_t tour) const {
  return {tours_[tour].weight * excesses_[tour][0], tours_[tour].weight * excesses_[tour][1]};
}

// Solves (sum of x x' / n) b = sum of x.
FrontierTotals TourFactors::slopes_in(std::size_t sample) const {
  FrontierTotals sum{};
  FrontierTotals squares{};
  double product = 0;
  for (std::size_t tour = 0; tour < tours_.size(); ++tour) {
    const FrontierTotals excess = weighted_excess(tour);
    const double present = presence_of_tours(part_of_[tour], sample, replicates_);
    for (std::size_t kind = 0; kind < 2; ++kind) {
      sum[kind] += present * excess[kind];
      squares[kind] += present * excess[kind] * excess[kind] / length_of(tour);
    }
    product += present * excess[0] * excess[1] / length_of(tour);
  }
  const double ridge = parameters::weighing::calibration_ridge * (squares[0] + squares[1]);
  if (ridge <= 0) return {};
  const double low = squares[0] + ridge;
  const double high = squares[1] + ridge;
  const double determinant = low * high - product * product;
  return {(high * sum[0] - product * sum[1]) / determinant, (low * sum[1] - product * sum[0]) / determinant};
}

}  // namespace saunter
