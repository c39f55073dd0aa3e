#include "sampling/weights/weights.hpp"

#include <algorithm>
#include <limits>

#include "sampling/diagnostics/diagnosis.hpp"
#include "sampling/walks/metrics.hpp"
#include "sampling/weights/tour_weights.hpp"
#include "sampling/weights/visit_weights.hpp"

namespace saunter {
namespace {

void measure_tours(std::span<const Tour> tours, Evidence& evidence) {
  double squares = 0;
  for (const Tour& tour : tours) {
    const double length = tour.emphasis > 0 ? tour.visits : 0;
    evidence.tour_visits += length;
    squares += length * length;
  }
  evidence.tour_length = squares / std::max(evidence.tour_visits, 1.0);
}

std::pair<Weights, Evidence> weigh_balanced(const Plan& plan, const Trace& trace, GraphView& graph) {
  TourLog log = log_tours(plan, trace, graph, diagnostic_value);
  Weights weights = weigh_tours(log, graph);
  Evidence evidence{.accounts = weights.accounts.size(), .is_census = true};
  if (!log.itinerary.atlas().is_complete()) {
    evidence = gather_evidence(plan, trace, log.terms, weights, graph);
    evidence.visited = visited_accounts(trace).size();
    measure_tours(log.tours, evidence);
  }
  return {std::move(weights), evidence};
}

std::pair<Weights, Evidence> weigh_plain(const Plan& plan, const Trace& trace, GraphView& graph, Wanted wanted) {
  auto [weights, terms, visited] = weigh_visits(plan, trace, graph, diagnostic_value, wanted);
  const auto counting = std::span{terms}.subspan(burn_in_rounds(plan, trace) * trace.walkers);
  Evidence evidence = gather_evidence(plan, trace, counting, weights, graph);
  evidence.visited = visited;
  return {std::move(weights), evidence};
}

}  // namespace

Weights weigh(const Plan& plan, const Trace& trace, GraphView& graph, Wanted wanted) {
  auto [weights, evidence] =
      plan.method == Method::balanced ? weigh_balanced(plan, trace, graph) : weigh_plain(plan, trace, graph, wanted);
  weights.diagnosis = diagnose(plan, evidence);
  const Verdict verdict = weights.diagnosis.verdict;
  for (std::optional<Estimate>* estimate : {&weights.population_size, &weights.reciprocity}) {
    if (*estimate && ((*estimate)->low || verdict != Verdict::converged)) (*estimate)->verdict = verdict;
  }
  return std::move(weights);
}

std::vector<std::vector<double>> running_means(const Plan& plan, const Trace& trace, GraphView& graph,
                                               const std::function<double(AccountKey)>& value_of,
                                               std::span<const std::size_t> rounds) {
  const AccountVariable variable = [&](AccountKey account, std::uint32_t) { return value_of(account); };
  const Terms terms = plan.method == Method::balanced
                          ? log_tours(plan, trace, graph, variable).terms
                          : weigh_visits(plan, trace, graph, variable, Wanted::weights).terms;
  std::vector<std::vector<double>> means(trace.walkers);
  for (std::size_t walker = 0; walker < trace.walkers; ++walker) {
    double weight = 0;
    double weighted_value = 0;
    std::size_t place = walker;
    for (const std::size_t end : rounds) {
      for (; place < std::min(end * trace.walkers, terms.size()); place += trace.walkers) {
        weight += terms[place].weight;
        weighted_value += terms[place].weighted_value;
      }
      means[walker].push_back(weight > 0 ? weighted_value / weight : std::numeric_limits<double>::quiet_NaN());
    }
  }
  return means;
}

}  // namespace saunter
