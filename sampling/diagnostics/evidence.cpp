#include "sampling/diagnostics/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "sampling/diagnostics/bottleneck.hpp"
#include "sampling/diagnostics/cut_lists.hpp"
#include "sampling/diagnostics/r_hat.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/weights/estimators.hpp"

namespace saunter {
namespace {

double effective_size(const WeightedRows& rows, GraphView& graph) {
  MeanEstimator mean{rows.replicates};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const AccountKey account = rows.accounts[row];
    if (const auto profile = graph.profile(account)) mean.add(diagnostic_value(account, profile->degree), rows[row]);
  }
  return mean.result(Verdict::converged).ess;
}

void note_degrees(const Trace& trace, const WeightedRows& rows, GraphView& graph, Evidence& evidence) {
  const auto degree = [&](AccountKey account) { return graph.profile(account).value_or(Profile{}).degree; };
  double logs = 0;
  double visited = 0;
  for (const AccountKey account : rows.accounts) logs += diagnostic_value(account, degree(account));
  for (const Visit& visit : trace.visits) visited += degree(visit.account);
  if (visited == 0 || rows.size() == 0) return;
  evidence.degree_seen = std::exp(logs / static_cast<double>(rows.size()));
  evidence.degree_visited = visited / static_cast<double>(trace.visits.size());
}

}  // namespace

double diagnostic_value(AccountKey /*account*/, std::uint32_t degree) { return std::log(std::max(degree, 1U)); }

Evidence gather_evidence(const Plan& plan, const Trace& trace, const WeighedWalk& walk, GraphView& graph) {
  Evidence evidence{.accounts = walk.rows.size(),
                    .rounds = trace.rounds(),
                    .visited = walk.visited,
                    .blocks = walk.blocks,
                    .is_census = walk.is_census,
                    .has_intervals = walk.rows.replicates > 0};
  evidence.has_cut_lists =
      (descriptor_of(plan.method).follows_ties || is_survey(plan.method)) && has_cut_lists(trace, graph);
  if (walk.blocks > 0) {
    evidence.effective_size = effective_size(walk.rows, graph);
    evidence.heaviest_share = walk.heaviest_slots;
  }
  evidence.tour_visits = static_cast<double>(walk.tour_visits);
  if (walks_tours(plan) && shortfall_in_length(plan, evidence) > 1) note_degrees(trace, walk.rows, graph, evidence);
  evidence.last_region_at = static_cast<double>(walk.visits_to_last_region) /
                            static_cast<double>(std::max<std::size_t>(trace.visits.size(), 1));
  evidence.share_unfinished = static_cast<double>(walk.unfinished_visits) / std::max(evidence.tour_visits, 1.0);
  const auto terms = std::span{walk.terms}.subspan(walk.first_term);
  double weight = 0;
  double weighted_value = 0;
  double heaviest = 0;
  for (const Term& term : terms) {
    weight += term.weight;
    weighted_value += term.weighted_value;
    heaviest = std::max<double>(heaviest, term.weight);
  }
  if (weight <= 0) return evidence;
  evidence.heaviest_share = heaviest / weight;
  // Tours are independent, so each figure's own replicates show how far they agree.
  if (!walks_tours(plan)) {
    evidence.split_r_hat = split_r_hat(terms, trace.walkers, weighted_value / weight);
    evidence.effective_size = effective_size(walk.rows, graph);
  }
  evidence.has_bottleneck = descriptor_of(plan.method).follows_ties && has_bottleneck(trace, graph);
  return evidence;
}

double shortfall_in_length(const Plan& plan, const Evidence& evidence) {
  using namespace parameters::verdict;
  const auto shortfall = [](std::size_t least, std::size_t found) {
    return static_cast<double>(least) / std::max(static_cast<double>(found), 1.0);
  };
  if (is_survey(plan.method))
    return std::max(shortfall(least_visited, evidence.visited), shortfall(least_blocks, evidence.blocks));
  if (!walks_tours(plan)) {
    return std::max(shortfall(descriptor_of(plan.method).follows_ties ? least_rounds : 1, evidence.rounds),
                    shortfall(least_visited, evidence.visited));
  }
  // Scouting does not count, except in a crawl that has hardly anything else.
  const auto visits = static_cast<double>(std::max<std::size_t>(evidence.rounds, 1) * plan.walkers);
  const auto scouting = static_cast<double>((plan.scouting_steps + 1) * plan.walkers);
  const double lacking = least_tour_visits - std::min(evidence.tour_visits, visits - scouting);
  return std::max(1 + lacking / visits,
                  shortfall(least_visited, std::max<std::size_t>(evidence.visited, plan.walkers)));
}

std::vector<Sign> signs_of_trouble(const Plan& plan, const Evidence& evidence) {
  using namespace parameters::verdict;
  std::vector<Sign> signs;
  if (evidence.has_cut_lists) signs.push_back(Sign::cut_lists);
  if (evidence.has_bottleneck) signs.push_back(Sign::bottleneck);
  if (evidence.is_census) {
    if (evidence.accounts < least_population && !is_survey(plan.method)) signs.push_back(Sign::island);
  } else if (evidence.last_region_at > latest_region) {
    signs.push_back(Sign::late_region);
  } else if (shortfall_in_length(plan, evidence) > 1 || !evidence.has_intervals) {
    const bool is_confined = evidence.visited < least_visited && evidence.rounds * plan.walkers > confined_visits;
    signs.push_back(is_confined && !is_survey(plan.method) ? Sign::confined : Sign::too_short);
  } else if (descriptor_of(plan.method).follows_ties && evidence.split_r_hat > most_r_hat) {
    signs.push_back(Sign::walkers_disagree);
  } else if (!walks_tours(plan) && evidence.effective_size < least_effective_size) {
    signs.push_back(Sign::little_information);
  } else if (evidence.heaviest_share > most_heaviest_share) {
    signs.push_back(Sign::heavy_visit);
  }
  return signs;
}

}  // namespace saunter
