#include "sampling/weigh.hpp"

#include <algorithm>
#include <limits>

#include "sampling/diagnostics/reach.hpp"
#include "sampling/survey/survey_weights.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/weights/reciprocity.hpp"
#include "sampling/weights/tours/tour_weights.hpp"
#include "sampling/weights/visit_weights.hpp"

namespace saunter {
Sample weigh(const Plan& plan, const Trace& trace, GraphView& graph, Wanted wanted) {
  ReciprocityEstimator reciprocity;
  ReachEstimator reach{graph};
  const WalkDescriptor& method = descriptor_of(plan.method);
  const bool wants_reciprocity = wanted == Wanted::everything && (method.follows_ties || is_survey(plan.method));
  const bool has_reach = method.follows_ties && method.bias.empty();
  const bool meets_celebrities = has_reach && plan.max_degree != no_degree_limit && graph.may_have_too_large();
  WeighingRequest request{.variable = diagnostic_value, .with_size = wanted == Wanted::everything || meets_celebrities};
  if (wants_reciprocity || meets_celebrities) {
    request.take_follows = [&](const Neighbours& list, const RowWeight& weight) {
      if (wants_reciprocity) reciprocity.add(list, weight);
      if (meets_celebrities) reach.add(list, weight);
    };
  }
  WeighedWalk walk = (is_survey(plan.method) ? weigh_survey
                      : walks_tours(plan)    ? weigh_tours
                                             : weigh_visits)(plan, trace, graph, request);
  Evidence evidence = gather_evidence(plan, trace, walk, graph);
  if (has_reach) evidence.out_of_reach = reach.result(trace, walk);
  const Diagnosis diagnosis = diagnose(plan, evidence);
  Sample sample{std::move(walk.rows), diagnosis, walk.population_size, reciprocity.result(), evidence.out_of_reach};
  if (auto& exact = sample.reciprocity; exact && trace.tours.is_census()) {
    exact = {exact->value, exact->value, exact->value, static_cast<double>(sample.rows.size())};
  }
  for (std::optional<Estimate>* estimate : {&sample.population_size, &sample.reciprocity, &sample.share_out_of_reach}) {
    if (*estimate && ((*estimate)->low || diagnosis.verdict != Verdict::converged))
      (*estimate)->verdict = diagnosis.verdict;
  }
  if (auto& size = sample.population_size; size && size->verdict == Verdict::converged &&
                                           evidence.share_unfinished > parameters::verdict::most_unfinished_for_size) {
    size->verdict = Verdict::not_converged;
  }
  if (auto& share = sample.reciprocity; share && share->verdict == Verdict::converged &&
                                        walk.share_of_follows_unseen > (*share->high - *share->low) / 2) {
    share->verdict = Verdict::approximate;
  }
  return sample;
}

std::vector<std::vector<double>> running_means(const Plan& plan, const Trace& trace, GraphView& graph,
                                               const std::function<double(AccountKey)>& value_of,
                                               std::span<const std::size_t> rounds) {
  const AccountVariable variable = [&](AccountKey account, std::uint32_t) { return value_of(account); };
  const Terms terms = walks_tours(plan) ? terms_of_tours(plan, trace, graph, variable)
                                        : weigh_visits(plan, trace, graph, {variable}).terms;
  std::vector<std::vector<double>> means(trace.walkers);
  for (std::size_t walker = 0; walker < trace.walkers; ++walker) {
    double weight = 0;
    double weighted_value = 0;
    std::size_t visit = walker;
    for (const std::size_t end : rounds) {
      for (; visit < std::min(end * trace.walkers, terms.size()); visit += trace.walkers) {
        weight += terms[visit].weight;
        weighted_value += terms[visit].weighted_value;
      }
      means[walker].push_back(weight > 0 ? weighted_value / weight : std::numeric_limits<double>::quiet_NaN());
    }
  }
  return means;
}

}  // namespace saunter
