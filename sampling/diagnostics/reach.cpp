#include "sampling/diagnostics/reach.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>

#include "sampling/graph/neighbourhood.hpp"

namespace saunter {
namespace {

// Clopper and Pearson's interval.
Estimate share_of_draws(double yes, double draws) {
  return {yes / draws, yes > 0 ? boost::math::ibeta_inv(yes, draws - yes + 1, 0.025) : 0,
          yes < draws ? boost::math::ibeta_inv(yes + 1, draws - yes, 0.975) : 1, draws};
}

bool has_no_open_tie(AccountKey account, GraphView& graph) {
  const Profile profile = graph.profile(account).value();
  if (profile.degree == 0 || profile.degree > parameters::verdict::most_checked_degree) return profile.degree == 0;
  const auto list = read_neighbourhood(graph, account);
  return list && !list->is_dead_end() && std::ranges::none_of(list->ties, &Tie::open);
}

std::vector<Estimate> by_draws(const Trace& trace, const WeighedWalk& walk, GraphView& graph) {
  double draws = 0, cut_off = 0, fresh = 0, seen = 0;
  const auto starts = std::span{trace.visits}.first(std::min<std::size_t>(trace.walkers, trace.visits.size()));
  for (const AccountKey account : trace.check_draws) {
    if (!graph.profile(account).value().counted) continue;
    ++draws;
    cut_off += has_no_open_tie(account, graph) ? 1 : 0;
    // Drawn starts are seen whatever the reach, and so the draws among which they were chosen say nothing.
    const bool is_start = std::ranges::count(starts, account, &Visit::account) > 0;
    fresh = is_start ? 0 : fresh + 1;
    seen = is_start ? 0 : seen + (walk.has_seen && walk.has_seen(account) ? 1 : 0);
  }
  std::vector<Estimate> found;
  if (draws > 0) found.push_back(share_of_draws(cut_off, draws));
  if (const auto& size = walk.population_size; fresh > 0 && walk.has_seen && size && size->high) {
    const Estimate share = share_of_draws(seen, fresh);
    const auto missing = [&](double share_seen, double reached) {
      return 1 - share_seen * reached / static_cast<double>(walk.seen);
    };
    found.push_back(
        {missing(share.value, size->value), missing(*share.high, *size->high), missing(*share.low, *size->low), fresh});
  }
  return found;
}

}  // namespace

void ReachEstimator::add(const Neighbours& list, const RowWeight& weight) {
  if (list_count_++ == 0) lists_ = RatioSums{weight.replicates.size()};
  lists_.add(0, 2, weight);
  std::vector<AccountKey> met;
  for (const AccountKey far : list.slots) {
    const auto profile = graph_.profile(far);
    if (!profile || profile->state != AccountState::too_large) continue;
    Celebrity& celebrity =
        celebrities_.try_emplace(far, Celebrity{profile->degree, RatioSums{weight.replicates.size()}}).first->second;
    celebrity.slots.add(1, 0, weight);
    ++celebrity.all_slots;
    met.push_back(far);
  }
  std::ranges::sort(met);
  met.erase(std::unique(met.begin(), met.end()), met.end());
  for (const AccountKey far : met) ++celebrities_.at(far).lists;
}

Estimate ReachEstimator::shortfall_of(const Celebrity& celebrity, const Estimate& size) const {
  RatioSums sums = celebrity.slots;
  sums.denominators = lists_.denominators;
  const Estimate share = sums.as_share(list_count_).value_or(Estimate{1});
  const auto out_of_reach = [&](double slots, double share_of_lists, double reached) {
    const double accounts = std::max(slots - 2 * share_of_lists * reached, 0.0) * celebrity.lists / celebrity.all_slots;
    return accounts / (accounts + reached);
  };
  const double listed = celebrity.degree * (1 - parameters::verdict::unlisted_share_of_count);
  return {out_of_reach(celebrity.degree, share.value, size.value),
          out_of_reach(listed, share.high.value_or(share.value), *size.high),
          out_of_reach(celebrity.degree, share.low.value_or(share.value), *size.low)};
}

Estimate ReachEstimator::result(const Trace& trace, const WeighedWalk& walk) const {
  std::vector<Estimate> bounds = by_draws(trace, walk, graph_);
  if (const auto& size = walk.population_size; size && size->high) {
    for (const auto& [account, celebrity] : celebrities_) bounds.push_back(shortfall_of(celebrity, *size));
  }
  // A bound whose interval reaches 0 is noise, unless it is a plain count of draws, which comes first.
  Estimate strongest = trace.check_draws.empty() || bounds.empty() ? Estimate{0, 0, 0} : bounds.front();
  for (const Estimate& bound : bounds) {
    if (*bound.low > *strongest.low) strongest = bound;
  }
  return strongest;
}

}  // namespace saunter
