#include "sampling/diagnostics/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/invariant.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

std::optional<std::string> inherent_bias(const Plan& plan) {
  if (const std::string_view bias = descriptor_of(plan.method).bias; !bias.empty()) {
    return fmt::format("{} For estimates, start a new crawl with walk.method = \"auto\" and --reuse.", bias);
  }
  if (!reduces_costs(plan.method, plan.tuning) || plan.tuning.known_degrees != KnownDegrees::live) return std::nullopt;
  return "Using each degree as soon as it is learnt biases the walk towards well-connected accounts. For estimates, "
         "start a new crawl with walk.known_degrees = \"epochs\".";
}

// Short lists are cheap, but make for long tours, and so it takes more of them.
double growth_of_tours(const Plan& plan, const Evidence& evidence) {
  using namespace parameters::advice;
  const double visits = std::clamp(settling_slots / evidence.degree_seen, fewest_settling_visits, most_settling_visits);
  const bool pays_by_length = plan.scarce == Scarce::records || !plan.lists_carry_counts;
  const double dearer = pays_by_length ? std::max(evidence.degree_seen / evidence.degree_visited, 1.0) : 1;
  return dearer * visits / static_cast<double>(std::max<std::size_t>(evidence.rounds, 1) * plan.walkers);
}

double growth_for(Sign sign, const Plan& plan, const Evidence& evidence) {
  using namespace parameters::advice;
  switch (sign) {
    case Sign::too_short:
      return std::max(times_the_shortfall_in_length * std::max(shortfall_in_length(plan, evidence), 1.0),
                      walks_tours(plan) ? growth_of_tours(plan, evidence) : 0);
    case Sign::late_region:
      return times_the_shortfall_in_length * evidence.last_region_at / parameters::verdict::latest_region;
    case Sign::walkers_disagree:
      return for_disagreement;
    case Sign::little_information:
      return times_the_shortfall_in_information * parameters::verdict::least_effective_size /
             std::max(evidence.effective_size, 1.0);
    case Sign::heavy_visit:
      return for_a_heavy_visit;
    default:
      return 0;
  }
}

std::string advice_on(Sign sign, const Plan& plan, const Evidence& evidence) {
  switch (sign) {
    case Sign::cut_lists:
      return "The server leaves follows out of its lists: many show at only one of their two ends. That biases the "
             "figures, and more budget will not help. Start a new crawl with a token or a server that gives whole "
             "lists.";
    case Sign::island:
      return fmt::format(
          "The seeds lie on an island of {} accounts. The figures are exact for those, and say nothing of the rest of "
          "the network. Start a new crawl from better-connected seeds.",
          evidence.accounts);
    case Sign::bottleneck:
      return "The seeds lie in regions with hardly a follow between them, and walkers seldom crossed, so the regions' "
             "shares are in doubt and other such regions may have been missed. Crawl each region from its own seeds "
             "and report them apart, or start from many more seeds, drawn at random if the network allows.";
    case Sign::late_region:
      return fmt::format(
          "The walkers entered a whole region only after {:.0f}% of their steps, so others may still be hidden. In a "
          "new "
          "crawl, seeds from all over the network help.",
          100 * evidence.last_region_at);
    case Sign::confined:
      return fmt::format(
          "The walkers keep to {} accounts, and the figures describe only those. Start a new crawl from "
          "better-connected seeds.",
          evidence.visited);
    case Sign::too_short:
      if (is_survey(plan.method)) {
        return fmt::format("The survey is too small to judge: it has drawn {} accounts in {} blocks.", evidence.visited,
                           evidence.blocks);
      }
      return fmt::format("The crawl is too short to judge: it has visited {} accounts in {} steps a walker.",
                         evidence.visited, std::max<std::size_t>(evidence.rounds, 1) - 1);
    case Sign::walkers_disagree:
      return fmt::format(
          "The walkers still disagree (split R-hat {:.2f}, above {}), so the network mixes slowly. In a new crawl, "
          "more seeds, spread over languages and topics, help.",
          evidence.split_r_hat, parameters::verdict::most_r_hat);
    case Sign::little_information:
      return fmt::format("The sample is worth only {:.0f} independent draws.", evidence.effective_size);
    case Sign::heavy_visit:
      if (is_survey(plan.method)) {
        return fmt::format(
            "One drawn account stands for {:.0f}% of all follows, so large accounts are still being missed.",
            100 * evidence.heaviest_share);
      }
      return fmt::format("One visit carries {:.0f}% of the weight.", 100 * evidence.heaviest_share);
  }
  fail_invariant("each sign has its advice");
}

}  // namespace

double growth_to_settle(const Estimate& figure) {
  constexpr double enough = parameters::verdict::least_effective_size;
  if (figure.verdict != Verdict::not_converged || figure.ess < 1 || figure.ess >= enough) return 0;
  // The doubt about unfinished tours falls faster than a variance does.
  return parameters::advice::times_the_shortfall_in_information * std::sqrt(enough / figure.ess);
}

Diagnosis diagnose(const Plan& plan, const Evidence& evidence) {
  if (auto bias = inherent_bias(plan)) return {Verdict::approximate, {std::move(*bias)}};
  Diagnosis found;
  for (const Sign sign : signs_of_trouble(plan, evidence)) {
    found.advice.push_back(advice_on(sign, plan, evidence));
    found.growth = std::max(found.growth, growth_for(sign, plan, evidence));
  }
  if (const auto& missed = evidence.out_of_reach;
      missed && missed->low > parameters::verdict::most_share_out_of_reach) {
    if (found.advice.empty()) found.verdict = Verdict::approximate;
    found.advice.insert(
        found.advice.begin(),
        fmt::format("At least {:.0f}% of the network's accounts, and probably {:.0f}% or more, are out of the walk's "
                    "reach: they have no "
                    "follows, are tied only to accounts that are private or too large to visit, or lie in a region "
                    "that no walker "
                    "entered. The figures describe only the accounts that visitable ones connect to the seeds, who "
                    "tend to have more "
                    "followers. For all accounts, use walk.method = \"survey\" where the network has a register.",
                    100 * *missed->low, 100 * missed->value));
  }
  if (!found.advice.empty()) return found;
  if (!evidence.is_census) return {Verdict::converged, {}};
  if (is_survey(plan.method))
    return {Verdict::converged,
            {fmt::format("The survey has read the whole register, with its {} accounts. Figures on accounts are exact.",
                         count_text(static_cast<std::int64_t>(evidence.accounts)))}};
  return {Verdict::converged,
          {fmt::format("The crawl saw all {} accounts that can be reached from its seeds. The figures are exact for "
                       "those, and say nothing of accounts beyond them.",
                       count_text(static_cast<std::int64_t>(evidence.accounts)))}};
}

}  // namespace saunter
