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

std::string more_budget(double factor) {
  return fmt::format(
      "Raise the budget to about {:.0f} times what was spent and run again: the crawl goes on from here.",
      std::ceil(std::clamp(factor, 2.0, 1000.0)));
}

std::string advice_on(Sign sign, const Plan& plan, const Evidence& evidence) {
  using namespace parameters::advice;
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
    case Sign::confined:
      return fmt::format(
          "The walkers keep to {} accounts, and the figures describe only those. Start a new crawl from "
          "better-connected seeds.",
          evidence.visited);
    case Sign::too_short:
      if (is_survey(plan.method))
        return fmt::format("The survey is too small to judge: it has drawn {} accounts in {} blocks. {}",
                           evidence.visited, evidence.blocks,
                           more_budget(times_the_shortfall_in_length * shortfall_in_length(plan, evidence)));
      return fmt::format("The crawl is too short to judge: it has visited {} accounts in {} steps a walker. {}",
                         evidence.visited, std::max<std::size_t>(evidence.rounds, 1) - 1,
                         more_budget(times_the_shortfall_in_length * shortfall_in_length(plan, evidence)));
    case Sign::walkers_disagree:
      return fmt::format(
          "The walkers still disagree (split R-hat {:.2f}, above {}), so the network mixes slowly. {} In a new crawl, "
          "more seeds, spread over languages and topics, also help.",
          evidence.split_r_hat, parameters::verdict::most_r_hat, more_budget(for_disagreement));
    case Sign::little_information:
      return fmt::format("The sample is worth only {:.0f} independent draws. {}", evidence.effective_size,
                         more_budget(times_the_shortfall_in_information * parameters::verdict::least_effective_size /
                                     std::max(evidence.effective_size, 1.0)));
    case Sign::few_long_tours:
      return "The estimates rest on a few long tours, so their intervals may be too narrow. " +
             more_budget(for_few_tours);
    case Sign::heavy_visit:
      if (is_survey(plan.method))
        return fmt::format(
            "One drawn account stands for {:.0f}% of all follows, so large accounts are still being missed. {}",
            100 * evidence.heaviest_share, more_budget(for_a_heavy_visit));
      return fmt::format("One visit carries {:.0f}% of the weight. {}", 100 * evidence.heaviest_share,
                         more_budget(for_a_heavy_visit));
  }
  fail_invariant("each sign has its advice");
}

}  // namespace

Diagnosis diagnose(const Plan& plan, const Evidence& evidence) {
  if (auto bias = inherent_bias(plan)) return {Verdict::approximate, {std::move(*bias)}};
  std::vector<std::string> advice;
  for (const Sign sign : signs_of_trouble(plan, evidence)) advice.push_back(advice_on(sign, plan, evidence));
  if (!advice.empty()) return {Verdict::not_converged, std::move(advice)};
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
