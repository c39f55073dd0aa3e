#include "sampling/weights/tours/tours.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/invariant.hpp"

namespace saunter {
namespace {

// The tours that were cut off are the long ones, so short ones would count for too much. Each era's short tours keep
// the share of their weight that its long tours finished.
void discount_short_tours(std::span<Tour> tours, std::span<const ChartRecord> charts) {
  using namespace parameters::weighing;
  struct Era {
    double begun = prior_finished_tours;
    double finished = prior_finished_tours;
  };
  std::array<Era, 65> eras;
  const auto era_of = [&](const Tour& tour) -> Era& {
    return eras[tour.chart == 0 ? 0 : std::bit_width(charts[tour.chart - 1].round / first_era_rounds)];
  };
  for (const Tour& tour : tours) {
    if (tour.visits <= longest_short_tour || tour.chart_weight <= 0) continue;
    ++era_of(tour).begun;
    era_of(tour).finished += tour.finished ? 1 : 0;
  }
  for (Tour& tour : tours) {
    tour.weight =
        tour.chart_weight * (tour.visits > longest_short_tour ? 1 : era_of(tour).finished / era_of(tour).begun);
  }
}

void count_dead_ends(std::span<const Visit> visits, GraphView& graph, Tours& tours) {
  RowIndex tried;
  for (const Visit& visit : visits) {
    if (visit.refused != no_account && tried.insert(visit.refused)) {
      ++tours.dead_ends;
      const auto list = graph.neighbours(visit.refused);
      if (list && !is_member(list->state)) tours.departed.push_back(visit.refused);
    }
    tours.visited += tried.insert(visit.account) ? 1 : 0;
  }
}

}  // namespace

std::size_t Tours::count_finished() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(all, [](const Tour& tour) { return tour.finished && tour.weight > 0; }));
}

std::span<const TourStop> Tours::alike_from(std::size_t first) const {
  const auto rest = std::span{stops}.subspan(first);
  return {rest.begin(), std::ranges::find_if(rest, [&](const TourStop& stop) {
            return stop.account != rest[0].account || chart_of(stop) != chart_of(rest[0]);
          })};
}

std::size_t drop_refuted_tours(std::span<Tour> tours, std::size_t accounts_seen) {
  std::size_t missing_until = 0;
  using namespace parameters::weighing;
  const auto last_finished = std::find_if(tours.rbegin(), tours.rend(), [](const Tour& tour) { return tour.finished; });
  for (std::size_t first = 0, refuted = 0; last_finished != tours.rend(); first = refuted) {
    // What the tours give beyond what so many accounts would get, whose expectation cannot be negative.
    double excess = 0;
    double squares = 0;
    double dues = 0;
    for (std::size_t next = first; tours[next].chart < last_finished->chart; ++next) {
      const Tour& tour = tours[next];
      const double its = tour.weight * (tour.credit - tour.due * static_cast<double>(accounts_seen));
      excess += its;
      dues += tour.weight * tour.due * static_cast<double>(accounts_seen);
      squares += its * its;
      const auto count = static_cast<double>(next + 1 - first);
      const double error = std::sqrt(std::max(squares - excess * excess / count, 0.0));
      if (tours[next + 1].chart == tour.chart || count < least_tours_to_calibrate || excess >= -refuting_errors * error)
        continue;
      refuted = next + 1;
      if (excess < -least_missed_share * dues) missing_until = tour.last_visit;
    }
    if (refuted == first) break;
    for (Tour& tour : tours.subspan(first, refuted - first)) tour.weight = tour.chart_weight = 0;
  }
  return missing_until;
}

Tours split_into_tours(const Plan& plan, const Trace& trace, GraphView& graph) {
  using namespace parameters::weighing;
  const auto& [charts, steps] = trace.tours;
  invariant(trace.tours.is_census() || steps.size() == trace.visits.size(), "each visit's widths are recorded");
  std::size_t burn_in = burn_in_rounds(plan, trace);
  bool scouting_counts = charts.empty() || steps.size() < scouting_counts_until * charts[0].round * trace.walkers;
  for (const ChartRecord& chart : charts) {
    // Until a wider walk has begun, the narrower one is all that there is.
    if (chart.reopened.empty() || chart.round >= trace.rounds()) continue;
    burn_in = std::max<std::size_t>(burn_in, chart.round);
    scouting_counts = false;
  }
  Tours tours{.all = std::vector(steps.empty() ? 0 : trace.walkers, Tour{.chart_weight = scouting_counts ? 1.0 : 0.0})};
  const auto finish = [&](Tour& tour) {
    tour.finished = true;
    tour.due = 1 / charts.at(tour.chart - 1).gates;
  };

  std::vector<std::uint32_t> tour_of(trace.walkers);
  std::iota(tour_of.begin(), tour_of.end(), 0);
  std::uint32_t chart = 0;
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    const Visit& visit = trace.visits[index];
    const TourStep& step = steps[index];
    const std::size_t round = index / trace.walkers;
    std::uint32_t& number = tour_of[index % trace.walkers];
    if (chart < charts.size() && charts[chart].round == round) ++chart;
    if (visit.move == Move::jump && chart > 0) {
      if (step.left_by_gate) finish(tours.all[number]);
      const double weight = std::pow(static_cast<double>(charts[chart - 1].round), chart_weight_power);
      number = static_cast<std::uint32_t>(tours.all.size());
      tours.all.push_back(
          {.chart = chart, .last_visit = index, .chart_weight = step.entered_by_gate && round >= burn_in ? weight : 0});
      // A jump to a dead end is a tour of no visits.
      if (visit.refused != no_account) {
        finish(tours.all.back());
        continue;
      }
    }
    ++tours.all[number].visits;
    tours.all[number].last_visit = index;
    // If the refused account has since been erased, each visit here makes up for its slots, and the refusal need not.
    const bool has_refusal = step.refused_width > 0 && graph.profile(visit.refused).value().state == AccountState::ok;
    const auto refused_slots = static_cast<float>(has_refusal ? 1 / step.refused_width : 0);
    tours.stops.push_back({visit.account, number, index, refused_slots, step.width > 0 ? 1 / step.width : 0});
  }
  discount_short_tours(tours.all, charts);
  count_dead_ends(std::span{trace.visits}.first(steps.size()), graph, tours);
  return tours;
}

}  // namespace saunter
