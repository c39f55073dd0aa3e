#include "sampling/weights/tour_weights.hpp"

#include <algorithm>
#include <numeric>

namespace saunter {
namespace {

// A number for the whole sample, and then one for each replicate.
using PerSample = std::array<double, most_replicates + 1>;

// How much each tour counts in the whole sample and in each replicate. Tours are dealt to the parts in turn.
//
// The credit that tours give to the frontier must in expectation equal the frontier's size. Each tour's weight is
// tilted, as little as can be, until it does (linear calibration: Deville and Särndal 1992).
class TourFactors {
 public:
  TourFactors(const TourLog& log, std::size_t replicates) : log_(log), replicates_(replicates) {
    constexpr std::size_t least_finished = 30;
    std::array<Moments, most_replicates + 1> moments{};
    std::size_t counting = 0;
    std::size_t finished = 0;
    for (const Tour& tour : log.tours) {
      part_of_.push_back(static_cast<std::uint8_t>(replicates == 0 ? 0 : counting % replicates));
      if (tour.emphasis <= 0) continue;
      ++counting;
      finished += tour.finished ? 1 : 0;
      for (std::size_t sample = 0; sample <= replicates; ++sample) {
        moments[sample].add(excess_of(tour), tour, presence(part_of_.back(), sample));
      }
    }
    // A dead end that only trying reveals keeps its share of the frontier's credit, and the totals then do not hold.
    if (finished < least_finished || 100 * log.dead_ends > log.lists) return;
    std::ranges::transform(moments, tilts_.begin(), &Moments::tilt);
  }

  PerSample of(std::size_t index) const {
    const Tour& tour = log_.tours[index];
    const FrontierTotals excess = excess_of(tour);
    PerSample factors{};
    for (std::size_t sample = 0; sample <= replicates_; ++sample) {
      const double tilt = (tilts_[sample][0] * excess[0] + tilts_[sample][1] * excess[1]) / length_of(tour);
      factors[sample] = presence(part_of_[index], sample) * tour.emphasis * std::max(1 - tilt, 0.0);
    }
    return factors;
  }

 private:
  // A replicate leaves out one part, and half of the next. That widens intervals by a seventh, which they need: tours
  // have heavy tails, and a crawl that lacks a long one both errs and looks precise.
  double presence(std::size_t part, std::size_t sample) const {
    if (sample == 0) return 1;
    return part == sample - 1 ? 0 : part == sample % replicates_ ? 0.5 : 1;
  }

  static double length_of(const Tour& tour) { return std::max(tour.visits, 1U); }

  struct Moments {
    FrontierTotals sum{};
    FrontierTotals squares{};
    double product = 0;

    void add(const FrontierTotals& excess, const Tour& tour, double present) {
      for (std::size_t kind = 0; kind < 2; ++kind) {
        sum[kind] += present * excess[kind];
        squares[kind] += present * excess[kind] * excess[kind] / length_of(tour);
      }
      product += present * excess[0] * excess[1] / length_of(tour);
    }

    FrontierTotals tilt() const {
      const double ridge = 1e-6 * (squares[0] + squares[1]);
      if (ridge <= 0) return {};
      const double low = squares[0] + ridge;
      const double high = squares[1] + ridge;
      const double determinant = low * high - product * product;
      return {(high * sum[0] - product * sum[1]) / determinant, (low * sum[1] - product * sum[0]) / determinant};
    }
  };

  FrontierTotals excess_of(const Tour& tour) const {
    const ChartSummary& chart = log_.charts[tour.chart];
    const double due = tour.finished ? chart.per_tour : 0;
    return {tour.emphasis * (tour.credit_to_frontier[0] - due * chart.frontier[0]),
            tour.emphasis * (tour.credit_to_frontier[1] - due * chart.frontier[1])};
  }

  const TourLog& log_;
  std::size_t replicates_;
  std::vector<std::uint8_t> part_of_;
  std::array<FrontierTotals, most_replicates + 1> tilts_{};
};

void add_scaled(PerSample& sums, const PerSample& factors, double scale) {
  for (std::size_t sample = 0; sample < sums.size(); ++sample) sums[sample] += scale * factors[sample];
}

void give_weight(Weights& weights, const RowIndex& rows, AccountKey account, const PerSample& factors, double credit) {
  const auto row = rows.row(account);
  if (!row) return;
  weights.weight[*row] += credit * factors[0];
  for (std::size_t replicate = 0; replicate < weights.replicates; ++replicate) {
    weights.replicate_weight[*row * weights.replicates + replicate] +=
        static_cast<float>(credit * factors[replicate + 1]);
  }
}

// Reads each list once, however often it was visited.
void credit_unseen(TourLog& log, const TourFactors& factors, GraphView& graph, Weights& weights) {
  const auto chart_of = [&](const TourStop& stop) { return log.tours[stop.tour].chart; };
  std::ranges::sort(log.stops, {}, [](const TourStop& stop) { return std::pair{stop.account, stop.tour}; });
  std::optional<Neighbourhood> list;
  for (auto stop = log.stops.begin(); stop != log.stops.end();) {
    const TourStop first = *stop;
    PerSample shares{};
    PerSample refused_slots{};
    for (; stop != log.stops.end() && stop->account == first.account && chart_of(*stop) == chart_of(first); ++stop) {
      const PerSample of_tour = factors.of(stop->tour);
      add_scaled(shares, of_tour, stop->share);
      add_scaled(refused_slots, of_tour, stop->refused_slots);
    }
    if (!list || list->account != first.account) {
      graph.release();
      list = read_neighbourhood(graph, first.account);
    }
    if (!list) continue;
    give_weight(weights, log.credited, first.account, refused_slots, 1.0 / list->degree);
    each_credit(*list, log.itinerary.atlas(), log.charts[chart_of(first)].accounts,
                [&](AccountKey account, std::uint32_t, double credit) {
                  give_weight(weights, log.credited, account, shares, credit);
                });
  }
  log.stops = {};
}

// Returns the weight of an account that every chart holds, which is what the weight of one account amounts to.
PerSample credit_charted(const TourLog& log, const std::vector<PerSample>& by_chart, Weights& weights) {
  const auto entries = log.itinerary.atlas().entries();
  PerSample since{};
  for (std::size_t chart = by_chart.size() - 1; chart > 0; --chart) {
    add_scaled(since, by_chart[chart], 1);
    for (std::size_t place = log.charts[chart - 1].accounts; place < log.charts[chart].accounts; ++place) {
      give_weight(weights, log.credited, entries[place].account, since, 1);
    }
  }
  return since;
}

void drop_departed(const TourLog& log, Weights& weights) {
  for (const AccountKey account : log.departed) {
    if (const auto row = log.credited.row(account)) weights.weight[*row] = 0;
  }
}

// Everything that can be reached has been seen, so there is nothing to estimate.
Weights weigh_census(TourLog& log) {
  Weights weights;
  log.credited.seal(weights, most_replicates);  // labels that are drawn from a census get their intervals from these
  std::ranges::fill(weights.weight, 1);
  std::ranges::fill(weights.replicate_weight, 1);
  drop_departed(log, weights);
  normalise(weights);
  const auto size = static_cast<double>(weights.accounts.size());
  weights.population_size = Estimate{size, size, size, size};
  const double mutual = log.absorbed.mutual / log.absorbed.all;
  weights.reciprocity = Estimate{mutual, mutual, mutual, size};
  return weights;
}

}  // namespace

Weights weigh_tours(TourLog& log, GraphView& graph) {
  constexpr std::size_t least_finished_for_size = 5;
  if (log.itinerary.atlas().is_complete()) return weigh_census(log);
  Weights weights;
  log.credited.seal(weights, static_cast<std::size_t>(
                                 std::ranges::count_if(log.tours, [](const Tour& tour) { return tour.emphasis > 0; })));
  const TourFactors factors{log, weights.replicates};

  std::vector<PerSample> by_chart(log.charts.size());
  RatioSums reciprocity{weights.replicates};
  std::size_t finished = 0;
  for (std::size_t index = 0; index < log.tours.size(); ++index) {
    const Tour& tour = log.tours[index];
    const ChartSummary& chart = log.charts[tour.chart];
    const PerSample of_tour = factors.of(index);
    const double due = tour.finished ? chart.per_tour : 0;
    finished += tour.finished && tour.emphasis > 0 ? 1 : 0;
    add_scaled(by_chart[tour.chart], of_tour, due);
    for (std::size_t sample = 0; sample <= weights.replicates; ++sample) {
      reciprocity.above[sample] += of_tour[sample] * (tour.slots.mutual + due * chart.absorbed.mutual);
      reciprocity.below[sample] += of_tour[sample] * (tour.slots.all + due * chart.absorbed.all);
    }
  }
  weights.reciprocity = reciprocity.as_share(log.lists);
  const PerSample one_account = credit_charted(log, by_chart, weights);
  credit_unseen(log, factors, graph, weights);
  drop_departed(log, weights);

  RatioSums size{weights.replicates};
  std::copy_n(one_account.begin(), size.below.size(), size.below.begin());
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    size.above[0] += weights.weight[row];
    std::ranges::transform(weights.replicates_of(row), std::span{size.above}.subspan(1), size.above.begin() + 1,
                           std::plus{});
  }
  normalise(weights);
  if (finished >= least_finished_for_size) weights.population_size = size.as_size(weights.accounts.size());
  return weights;
}

}  // namespace saunter
