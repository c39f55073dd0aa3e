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

bool rests_on_few_tours(const Evidence& evidence) {
  using namespace parameters::verdict;
  return evidence.tour_length > long_tour && evidence.tour_visits < enough_long_tours * evidence.tour_length &&
         evidence.effective_size <
             std::min(ample_effective_size_for_a_visit * evidence.tour_visits, ample_effective_size);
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
  double squared_lengths = 0;
  for (const double length : walk.tour_lengths) {
    evidence.tour_visits += length;
    squared_lengths += length * length;
  }
  evidence.tour_length = squared_lengths / std::max(evidence.tour_visits, 1.0);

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
  evidence.split_r_hat = split_r_hat(terms, trace.walkers, weighted_value / weight);
  evidence.effective_size = effective_size(walk.rows, graph);
  evidence.has_bottleneck = descriptor_of(plan.method).follows_ties && has_bottleneck(trace, graph);
  return evidence;
}

double shortfall_in_length(const Plan& plan, const Evidence& evidence) {
  using namespace parameters::verdict;
  const auto shortfall = [](std::size_t least, std::size_t found) {
    return static_cast<double>(least) / std::max(static_cast<double>(found), 1.0);
  };
  return std::max({shortfall(descriptor_of(plan.method).follows_ties ? least_rounds : 1, evidence.rounds),
                   shortfall(least_visited, evidence.visited),
                   is_survey(plan.method) ? shortfall(least_blocks, evidence.blocks) : 0});
}

std::vector<Sign> signs_of_trouble(const Plan& plan, const Evidence& evidence) {
  using namespace parameters::verdict;
  std::vector<Sign> signs;
  if (evidence.has_cut_lists) signs.push_back(Sign::cut_lists);
  if (evidence.has_bottleneck) signs.push_back(Sign::bottleneck);
  if (evidence.is_census) {
    if (evidence.accounts < least_population && !is_survey(plan.method)) signs.push_back(Sign::island);
  } else if (shortfall_in_length(plan, evidence) > 1 || !evidence.has_intervals) {
    signs.push_back(evidence.rounds * plan.walkers > confined_visits && !is_survey(plan.method) ? Sign::confined
                                                                                                : Sign::too_short);
  } else if (descriptor_of(plan.method).follows_ties && evidence.split_r_hat > most_r_hat) {
    signs.push_back(Sign::walkers_disagree);
  } else if (evidence.effective_size < least_effective_size) {
    signs.push_back(Sign::little_information);
  } else if (rests_on_few_tours(evidence)) {
    signs.push_back(Sign::few_long_tours);
  } else if (evidence.heaviest_share > most_heaviest_share) {
    signs.push_back(Sign::heavy_visit);
  }
  return signs;
}

}  // namespace saunter
