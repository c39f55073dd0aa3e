#include "sampling/weights/tours/credit.hpp"

#include <algorithm>
#include <tuple>

namespace saunter {
namespace {

// Calls `give(account, degree, credit)` for what a visit gives, times W. Each slot brings an equal part of its far
// end's due. An account's own visits make up the parts that no neighbour can bring: those of slots that are counted and
// not listed, or that lead to dead ends.
template <class Give>
void each_credit(const Neighbourhood& list, const Charts& charts, std::uint32_t chart, Give give) {
  double open = 0;
  for (const Tie& tie : list.ties) {
    open += tie.open ? tie.slots : 0;
    if (tie.counted && !charts.holds(chart, tie.account))
      give(tie.account, tie.degree, static_cast<double>(tie.slots) / tie.degree);
  }
  if (list.counted && open != list.degree && !charts.holds(chart, list.account))
    give(list.account, list.degree, 1 - open / list.degree);
}

// What the visited account gets for each slot that proves, on trying, to lead to a dead end.
double credit_for_a_refused_slot(const Neighbourhood& list, const Charts& charts, std::uint32_t chart) {
  return list.counted && !charts.holds(chart, list.account) ? 1.0 / list.degree : 0;
}

Neighbourhood next_list(GraphView& graph, AccountKey account) {
  graph.release();
  return read_neighbourhood(graph, account).value_or(Neighbourhood{.account = account});
}

struct CreditSums {
  double credit = 0;
  double credited_value = 0;

  void add_to(Term& term, double scale) const {
    term.weight += static_cast<float>(scale * credit);
    term.weighted_value += static_cast<float>(scale * credited_value);
  }
};

void add_scaled(PerSample& sums, const PerSample& factors, double scale) {
  for (std::size_t sample = 0; sample < sums.size(); ++sample) sums[sample] += scale * factors[sample];
}

}  // namespace

CreditTally tally_credit(Tours& tours, const Charts& charts, std::size_t visits, GraphView& graph,
                         const AccountVariable& variable) {
  CreditTally tally{.terms = Terms(visits), .excesses = std::vector<FrontierTotals>(tours.all.size())};
  const auto count = [&](CreditSums& sums, AccountKey account, std::uint32_t degree, double credit) {
    tally.credited.insert(account);
    sums = {sums.credit + credit, sums.credited_value + credit * variable(account, degree)};
  };
  const auto add_excess = [&](std::size_t tour, const FrontierTotals& totals, double scale) {
    for (std::size_t kind = 0; kind < totals.size(); ++kind) tally.excesses[tour][kind] += scale * totals[kind];
  };
  std::ranges::sort(tours.stops, {},
                    [&](const TourStop& stop) { return std::tuple{tours.chart_of(stop), stop.account, stop.visit}; });
  Frontier frontier{charts, graph};
  CreditSums charted;
  std::size_t next_stop = 0;
  std::size_t next_tour = 0;
  for (std::uint32_t chart = 0; chart <= charts.last(); ++chart) {
    if (chart > 0) {
      frontier.move_to_next_chart();
      for (const AccountKey account : charts.changes(chart).added) {
        if (const Profile profile = graph.profile(account).value(); profile.counted)
          count(charted, account, std::max(profile.degree, 1U), 1);
      }
    }
    while (next_stop < tours.stops.size() && tours.chart_of(tours.stops[next_stop]) == chart) {
      const auto stops = tours.alike_from(next_stop);
      next_stop += stops.size();
      const Neighbourhood list = next_list(graph, stops[0].account);
      CreditSums of_visit;
      CreditSums of_refusal;
      each_credit(list, charts, chart, [&](auto... credit) { count(of_visit, credit...); });
      const double refusal = credit_for_a_refused_slot(list, charts, chart);
      if (refusal > 0) count(of_refusal, list.account, list.degree, refusal);
      const FrontierTotals to_frontier = frontier.credit_from(list);
      for (const TourStop& stop : stops) {
        of_refusal.add_to(tally.terms[stop.visit], tours.all[stop.tour].chart_weight * stop.refused_slots);
        of_visit.add_to(tally.terms[stop.visit], tours.all[stop.tour].chart_weight * stop.share);
        tours.all[stop.tour].credit += of_visit.credit * stop.share + of_refusal.credit * stop.refused_slots;
        add_excess(stop.tour, to_frontier, stop.share);
      }
    }
    for (; next_tour < tours.all.size() && tours.all[next_tour].chart == chart; ++next_tour) {
      Tour& tour = tours.all[next_tour];
      tour.credit += charted.credit * tour.due;
      charted.add_to(tally.terms[tour.last_visit], tour.chart_weight * tour.due);
      add_excess(next_tour, frontier.size(), -tour.due);
    }
  }
  return tally;
}

PerSample give_credit(Tours& tours, const Charts& charts, const TourFactors& factors, GraphView& graph,
                      const WeighingRequest& request, const RowIndex& index, WeightedRows& rows) {
  const auto give = [&](AccountKey account, const PerSample& weights, double credit) {
    const auto row = index.row(account);
    if (!row) return;
    rows.weight[*row] += credit * weights[0];
    std::size_t sample = 0;
    for (float& replicate : rows.replicates_of(*row)) replicate += static_cast<float>(credit * weights[++sample]);
  };
  // The dues of each chart's tours and of all later ones.
  std::vector<PerSample> dues_from(charts.last() + 2);
  for (std::size_t tour = 0; tour < tours.all.size(); ++tour)
    add_scaled(dues_from[tours.all[tour].chart], factors.of(tour), tours.all[tour].due);
  for (std::uint32_t chart = charts.last(); chart > 0; --chart) {
    add_scaled(dues_from[chart], dues_from[chart + 1], 1);
    for (const AccountKey account : charts.changes(chart).added) give(account, dues_from[chart], 1);
  }

  std::ranges::sort(tours.stops, {},
                    [](const TourStop& stop) { return std::tuple{stop.account, stop.tour, stop.visit}; });
  for (std::size_t next = 0; next < tours.stops.size();) {
    const Neighbourhood list = next_list(graph, tours.stops[next].account);
    // A list is found by visits until a chart has it, and from then on by every finished tour.
    PerSample of_list = dues_from[std::min(charts.history(list.account).read, charts.last() + 1)];
    while (next < tours.stops.size() && tours.stops[next].account == list.account) {
      const auto stops = tours.alike_from(next);
      const std::uint32_t chart = tours.chart_of(stops[0]);
      next += stops.size();
      PerSample shares{};
      PerSample refused_slots{};
      for (const TourStop& stop : stops) {
        const PerSample of_tour = factors.of(stop.tour);
        add_scaled(shares, of_tour, static_cast<float>(stop.share));  // as precise as the replicates
        add_scaled(refused_slots, of_tour, stop.refused_slots);
      }
      give(list.account, refused_slots, credit_for_a_refused_slot(list, charts, chart));
      each_credit(list, charts, chart,
                  [&](AccountKey account, std::uint32_t, double credit) { give(account, shares, credit); });
      add_scaled(of_list, shares, 1);
    }
    if (!request.take_follows) continue;
    const std::vector<float> replicates(of_list.begin() + 1,
                                        of_list.begin() + 1 + static_cast<std::ptrdiff_t>(rows.replicates));
    request.take_follows(graph.neighbours(list.account).value_or(Neighbours{}), {of_list[0], replicates});
  }
  return dues_from[1];
}

}  // namespace saunter
