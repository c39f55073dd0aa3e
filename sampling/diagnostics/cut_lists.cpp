#include "sampling/diagnostics/cut_lists.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "sampling/parameters.hpp"

namespace saunter {

bool has_cut_lists(const Trace& trace, GraphView& graph) {
  using namespace parameters::verdict;
  boost::unordered_flat_map<AccountKey, bool> is_below_count;  // of those whose lists are read
  const auto consider = [&](AccountKey account) {
    if (is_below_count.size() >= lists_compared || is_below_count.contains(account)) return;
    const auto list = graph.neighbours(account);
    if (list && list->state == AccountState::ok)
      is_below_count[account] = list->slots.size() < graph.profile(account)->degree;
    graph.release();
  };
  for (const auto& read : trace.survey.accounts) {
    if (read.chance > 0) consider(read.account);
  }
  if (trace.survey.blocks.empty()) {
    for (const Visit& visit : trace.visits) consider(visit.account);
  }

  // By follower and followed: the end that does not show it, if one does not.
  boost::unordered_flat_map<std::pair<AccountKey, AccountKey>, AccountKey> silent_end;
  for (const auto& entry : is_below_count) {
    const Neighbours list = *graph.neighbours(entry.first);
    for (std::size_t slot = 0; slot < list.slots.size(); ++slot) {
      const AccountKey other = list.slots[slot];
      if (!is_below_count.contains(other)) continue;
      const auto follow = slot < list.followers ? std::pair{other, entry.first} : std::pair{entry.first, other};
      if (const auto [found, is_new] = silent_end.try_emplace(follow, other); !is_new) found->second = no_account;
    }
    graph.release();
  }
  // A follow that began or ended between two readings is as often missing from a list that meets its count.
  double excess = 0;
  for (const auto& [follow, end] : silent_end) excess += end == no_account ? 0 : is_below_count.at(end) ? 1 : -1;
  return excess >= least_one_sided_follows && excess > most_one_sided_share * static_cast<double>(silent_end.size());
}

}  // namespace saunter
