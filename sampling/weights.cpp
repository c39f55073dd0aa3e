#include "sampling/weights.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "sampling/walks/balanced.hpp"

namespace saunter {
namespace {

constexpr std::size_t part_count = 8;
using Credits = std::map<AccountKey, std::array<double, part_count>>;

void credit_neighbourhood(const Plan& plan, const Visit& visit, std::size_t part, GraphView& graph, Credits& credits) {
  const auto neighbours = graph.neighbours(visit.account);
  const auto own = graph.profile(visit.account);
  std::vector<Profile> profiles;
  if (!neighbours || !own || !graph.profiles(neighbours->slots, profiles)) return;
  const double degree = usable_degree(*own);
  double width = 0;
  double open = 0;
  for (const Profile& profile : profiles) {
    if (profile.state != AccountState::ok) continue;
    width += slot_width(plan.slot_weight, degree, usable_degree(profile));
    ++open;
  }
  if (width == 0) return;
  for (std::size_t slot = 0; slot < profiles.size(); ++slot) {
    if (profiles[slot].counted) credits[neighbours->slots[slot]][part] += 1 / (width * usable_degree(profiles[slot]));
  }
  if (own->counted && open != degree) credits[visit.account][part] += (1 - open / degree) / width;
}

void credit_visit(const Plan& plan, const Visit& visit, std::size_t part, GraphView& graph, Credits& credits) {
  if (plan.method == Method::balanced) return credit_neighbourhood(plan, visit, part, graph, credits);
  const auto own = graph.profile(visit.account);
  if (!own || !own->counted) return;
  double credit = 1;
  if (plan.method == Method::srw || plan.method == Method::nbrw) {
    const auto neighbours = graph.neighbours(visit.account);
    if (!neighbours || neighbours->slots.empty()) return;
    credit /= static_cast<double>(neighbours->slots.size());
  }
  credits[visit.account][part] += credit;
}

}  // namespace

Weights weigh(const Plan& plan, const Trace& trace, GraphView& graph) {
  const std::size_t rounds = trace.rounds();
  const auto first = static_cast<std::size_t>(plan.burn_in * static_cast<double>(rounds));
  const std::size_t blocks = (part_count + trace.walkers - 1) / trace.walkers;
  Credits credits;
  for (std::size_t round = first; round < rounds; ++round) {
    const std::size_t block = (round - first) * blocks / (rounds - first);
    for (std::size_t walker = 0; walker < trace.walkers; ++walker) {
      credit_visit(plan, trace.at(round, walker), (walker * blocks + block) % part_count, graph, credits);
    }
    graph.release();
  }

  Weights weights;
  std::array<double, part_count> totals{};
  for (const auto& [account, parts] : credits) std::ranges::transform(totals, parts, totals.begin(), std::plus{});
  const double total = std::reduce(totals.begin(), totals.end());
  if (std::ranges::all_of(totals, [](double sum) { return sum > 0; })) weights.replicates = part_count;
  for (const auto& [account, parts] : credits) {
    const double sum = std::reduce(parts.begin(), parts.end());
    weights.accounts.push_back(account);
    weights.weight.push_back(sum / total);
    for (std::size_t part = 0; part < weights.replicates; ++part) {
      weights.replicate_weight.push_back(static_cast<float>((sum - parts[part]) / (total - totals[part])));
    }
  }
  if (plan.method == Method::bfs || plan.method == Method::usde) {
    weights.diagnosis = {Verdict::approximate, {"This method is biased. Use walk.method = \"auto\" for estimates."}};
  } else if (rounds < least_rounds_for_verdict) {
    weights.diagnosis = {Verdict::not_converged, {"The walk is too short. Raise the budget and run again."}};
  } else {
    weights.diagnosis.verdict = Verdict::converged;
  }
  return weights;
}

std::vector<std::vector<double>> running_means(const Plan& plan, const Trace& trace, GraphView& graph,
                                               const std::function<double(AccountKey)>& value_of,
                                               std::span<const std::size_t> rounds) {
  std::vector<std::vector<double>> means(trace.walkers);
  for (std::size_t walker = 0; walker < trace.walkers; ++walker) {
    Credits credits;
    std::size_t round = 0;
    for (const std::size_t end : rounds) {
      for (; round < std::min(end, trace.rounds()); ++round)
        credit_visit(plan, trace.at(round, walker), 0, graph, credits);
      double weight = 0;
      double sum = 0;
      for (const auto& [account, parts] : credits) {
        weight += parts[0];
        sum += parts[0] * value_of(account);
      }
      means[walker].push_back(sum / weight);
    }
  }
  return means;
}

}  // namespace saunter
