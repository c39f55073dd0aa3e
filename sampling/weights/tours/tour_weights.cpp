#include "sampling/weights/tours/tour_weights.hpp"

#include <algorithm>

#include "sampling/weights/estimators.hpp"
#include "sampling/weights/tours/credit.hpp"

namespace saunter {
namespace {

void drop_departed(const Tours& tours, const RowIndex& index, WeightedRows& rows) {
  for (const AccountKey account : tours.departed) {
    if (const auto row = index.row(account)) rows.weight[*row] = 0;
  }
}

// Everything that can be reached has been seen, so there is nothing to estimate.
WeighedWalk weigh_census(const Tours& tours, const Charts& charts, RowIndex& members, GraphView& graph,
                         const WeighingRequest& request) {
  // Labels that are drawn from a census get their intervals from the replicates.
  WeighedWalk census{members.seal(replicates_for(parameters::weighing::most_replicates, members.size()))};
  census.is_census = true;
  std::ranges::fill(census.rows.weight, 1);
  std::ranges::fill(census.rows.replicate_weight, 1);
  drop_departed(tours, members, census.rows);
  census.rows.normalise();
  const auto size = static_cast<double>(census.rows.size());
  census.seen = census.rows.size();
  census.has_seen = [members](AccountKey account) { return members.contains(account); };
  census.population_size = Estimate{size, size, size, size};
  for (std::uint32_t chart = 1; request.take_follows && chart <= charts.last(); ++chart) {
    for (const AccountKey account : charts.changes(chart).read) {
      request.take_follows(graph.neighbours(account).value_or(Neighbours{}), {.whole = 1});
      graph.release();
    }
  }
  return census;
}

}  // namespace

WeighedWalk weigh_tours(const Plan& plan, const Trace& trace, GraphView& graph, const WeighingRequest& request) {
  Tours tours = split_into_tours(plan, trace, graph);
  const Charts charts{trace.tours.charts};
  CreditTally tally = tally_credit(tours, charts, trace.tours.steps.size(), graph, request.variable);
  if (trace.tours.is_census()) return weigh_census(tours, charts, tally.credited, graph, request);

  WeighedWalk weighed{.terms = std::move(tally.terms), .visited = tours.visited, .seen = tally.credited.size()};
  weighed.visits_to_last_region = drop_refuted_tours(tours.all, weighed.seen);
  weighed.first_term = trace.visits.size();
  for (const TourStop& stop : tours.stops) {
    if (tours.all[stop.tour].weight > 0) weighed.first_term = std::min<std::size_t>(weighed.first_term, stop.visit);
  }
  std::size_t counting = 0;
  for (const Tour& tour : tours.all) {
    if (tour.weight <= 0) continue;
    ++counting;
    weighed.tour_visits += tour.visits;
    weighed.unfinished_visits += tour.finished ? 0 : tour.visits;
  }
  WeightedRows& rows = weighed.rows = tally.credited.seal(replicates_for(counting, tally.credited.size()));
  const TourFactors factors{tours, tally.excesses, rows.replicates};
  const PerSample one_account = give_credit(tours, charts, factors, graph, request, tally.credited, rows);
  drop_departed(tours, tally.credited, rows);

  RatioSums size{rows.replicates};
  std::copy_n(one_account.begin(), size.denominators.size(), size.denominators.begin());
  for (std::size_t row = 0; row < rows.size(); ++row) size.add(1, 0, rows[row]);
  // An account that lists more than it counts takes credit back, and that can be more than it got.
  for (float& weight : rows.replicate_weight) weight = std::max(weight, 0.0F);
  rows.normalise();
  if (tours.count_finished() >= parameters::weighing::least_tours_for_size)
    weighed.population_size = size.as_size(weighed.seen);
  weighed.has_seen = [seen = std::move(tally.credited)](AccountKey account) { return seen.contains(account); };
  return weighed;
}

Terms terms_of_tours(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable) {
  Tours tours = split_into_tours(plan, trace, graph);
  return tally_credit(tours, Charts{trace.tours.charts}, trace.tours.steps.size(), graph, variable).terms;
}

}  // namespace saunter
