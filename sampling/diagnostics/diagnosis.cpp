#include "sampling/diagnostics/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sampling/diagnostics/bottleneck.hpp"
#include "sampling/weights/estimators.hpp"

namespace saunter {
namespace {

// Gelman and Rubin's, on each visit's part in the error of the weighted mean.
double split_r_hat(std::span<const Term> terms, std::size_t walkers, double mean) {
  const std::size_t length = terms.size() / walkers / 2;
  if (length < 2) return 0;
  std::vector<double> sums(2 * walkers);
  double squares = 0;
  terms = terms.last(2 * length * walkers);
  for (std::size_t round = 0; round < 2 * length; ++round) {
    const auto half = std::span{sums}.subspan(round < length ? 0 : walkers);
    for (std::size_t walker = 0; walker < walkers; ++walker) {
      const Term& term = terms[round * walkers + walker];
      const double error = term.weighted_value - mean * term.weight;
      half[walker] += error;
      squares += error * error;
    }
  }
  const auto steps = static_cast<double>(length);
  const auto halves = static_cast<double>(sums.size());
  double total = 0;
  double between = 0;
  for (const double sum : sums) {
    total += sum / steps;
    between += sum * sum / (steps * steps);
  }
  const double within = (squares - steps * between) / (halves * (steps - 1));
  between = (between - total * total / halves) / (halves - 1);
  if (between < 1e-10) return 1;  // all accounts are alike
  return std::sqrt((steps - 1) / steps + between / std::max(within, 1e-12));
}

double effective_size(const Weights& weights, GraphView& graph) {
  MeanEstimator mean{weights.replicates};
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    const AccountKey account = weights.accounts[row];
    const auto profile = graph.profile(account);
    if (profile) mean.add(diagnostic_value(account, profile->degree), weights.weight[row], weights.replicates_of(row));
  }
  return mean.result(Verdict::converged).ess;
}

std::optional<std::string> inherent_bias(const Plan& plan) {
  if (plan.method == Method::bfs) {
    return "Breadth-first search favours well-connected accounts near the seeds, and no budget short of the whole "
           "network cures that. For estimates, start a new crawl with walk.method = \"auto\" and --reuse.";
  }
  if (plan.method == Method::usde) {
    return "USDE gives a connected sample with few repeats, but its dummy edges keep changing the walk, so estimates "
           "lean towards well-connected accounts. For estimates, start a new crawl with walk.method = \"auto\" and "
           "--reuse.";
  }
  if (proposes_by_degree(plan.method) && plan.tuning.cost_reduction &&
      plan.tuning.known_degrees == KnownDegrees::live) {
    return "Using each degree as soon as it is learnt biases the walk towards well-connected accounts. For estimates, "
           "start a new crawl with walk.known_degrees = \"epochs\".";
  }
  return std::nullopt;
}

std::string more_budget(double factor) {
  return fmt::format(
      "Raise the budget to about {:.0f} times what was spent and run again: the crawl goes on from here.",
      std::ceil(std::clamp(factor, 2.0, 1000.0)));
}

std::vector<std::string> faults_of_census(const Evidence& evidence) {
  constexpr std::size_t least_accounts = 100;
  if (evidence.accounts >= least_accounts) return {};
  return {
      fmt::format("The seeds lie on an island of {} accounts. The figures are exact for those, and say nothing of "
                  "the rest of the network. Start a new crawl from better-connected seeds.",
                  evidence.accounts)};
}

// A few long tours cannot show how much a region that holds walkers for long amounts to. But where a visit tells
// much more than an independent draw, tours are long only because the network is large.
bool rests_on_few_tours(const Evidence& evidence) {
  constexpr double longest_short_tour = 10.5;
  constexpr double enough_long_tours = 100;
  constexpr double ample_effective_size = 2000;
  return evidence.tour_length > longest_short_tour && evidence.tour_visits < enough_long_tours * evidence.tour_length &&
         evidence.effective_size < std::min(2 * evidence.tour_visits, ample_effective_size);
}

std::vector<std::string> faults_of_sample(const Plan& plan, const Evidence& evidence) {
  constexpr double most_r_hat = 1.1;
  constexpr double least_effective_sample = 50;
  constexpr double most_heaviest_share = 0.1;
  const bool walks = plan.method != Method::uniform;
  const double least_rounds = walks ? least_rounds_for_verdict : 1;
  const double short_by = std::max(least_rounds / std::max(static_cast<double>(evidence.rounds), 1.0),
                                   least_visited_for_verdict / std::max(static_cast<double>(evidence.visited), 1.0));
  std::vector<std::string> faults;
  if (evidence.has_bottleneck) {
    faults.emplace_back(
        "The seeds lie in regions with hardly a follow between them, and walkers seldom crossed, so the "
        "regions' shares are in doubt and other such regions may have been missed. Crawl each region from its own "
        "seeds "
        "and report them apart, or start from many more seeds, drawn at random if the network allows.");
  }
  if (short_by > 1 || !evidence.has_intervals) {
    const bool is_confined = evidence.rounds * plan.walkers > 50 * least_visited_for_verdict;
    faults.push_back(
        is_confined
            ? fmt::format(
                  "The walkers keep to {} accounts, and the figures describe only those. Start a new crawl from "
                  "better-connected seeds.",
                  evidence.visited)
            : fmt::format("The crawl is too short to judge: it has visited {} accounts in {} steps a walker. {}",
                          evidence.visited, std::max<std::size_t>(evidence.rounds, 1) - 1,
                          more_budget(1.5 * short_by)));
  } else if (walks && evidence.split_r_hat > most_r_hat) {
    faults.push_back(
        fmt::format("The walkers still disagree (split R-hat {:.2f}, above {}), so the network mixes slowly. {} "
                    "In a new crawl, more seeds, spread over languages and topics, also help.",
                    evidence.split_r_hat, most_r_hat, more_budget(4)));
  } else if (evidence.effective_size < least_effective_sample) {
    faults.push_back(fmt::format("The sample is worth only {:.0f} independent draws. {}", evidence.effective_size,
                                 more_budget(2 * least_effective_sample / std::max(evidence.effective_size, 1.0))));
  } else if (rests_on_few_tours(evidence)) {
    faults.push_back("The estimates rest on a few long tours, so their intervals may be too narrow. " + more_budget(3));
  } else if (evidence.heaviest_share > most_heaviest_share) {
    faults.push_back(
        fmt::format("One visit carries {:.0f}% of the weight. {}", 100 * evidence.heaviest_share, more_budget(3)));
  }
  return faults;
}

}  // namespace

double diagnostic_value(AccountKey /*account*/, std::uint32_t degree) { return std::log(std::max(degree, 1U)); }

Evidence gather_evidence(const Plan& plan, const Trace& trace, std::span<const Term> terms, const Weights& weights,
                         GraphView& graph) {
  Evidence evidence{
      .accounts = weights.accounts.size(), .rounds = trace.rounds(), .has_intervals = weights.replicates > 0};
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
  evidence.effective_size = effective_size(weights, graph);
  evidence.has_bottleneck = plan.method != Method::uniform && has_bottleneck(trace, graph);
  return evidence;
}

Diagnosis diagnose(const Plan& plan, const Evidence& evidence) {
  if (auto bias = inherent_bias(plan)) return {Verdict::approximate, {std::move(*bias)}};
  auto faults = evidence.is_census ? faults_of_census(evidence) : faults_of_sample(plan, evidence);
  if (!faults.empty()) return {Verdict::not_converged, std::move(faults)};
  if (!evidence.is_census) return {Verdict::converged, {}};
  return {Verdict::converged,
          {fmt::format("The crawl saw all {} accounts that can be reached from its seeds. The figures are exact for "
                       "those, and say nothing of accounts beyond them.",
                       count_text(static_cast<std::int64_t>(evidence.accounts)))}};
}

}  // namespace saunter
