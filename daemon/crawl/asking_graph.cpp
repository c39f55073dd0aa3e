#include "daemon/crawl/asking_graph.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

namespace saunter {
namespace {

std::int64_t remove_repeats(std::vector<AccountKey>& accounts) {
  boost::unordered_flat_set<AccountKey> seen;
  std::erase_if(accounts, [&](AccountKey account) { return !seen.insert(account).second; });
  return std::ssize(accounts);
}

}  // namespace

std::optional<Profile> AskingGraph::profile(AccountKey account) {
  ++look_ups_.profiles;
  const auto found = cached_.profile(account);
  if (!found) needs_.profiles.push_back(account);
  return found;
}

bool AskingGraph::profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) {
  out.clear();
  for (const AccountKey account : accounts) {
    if (const auto found = profile(account)) out.push_back(*found);
  }
  return out.size() == accounts.size();
}

std::optional<Neighbours> AskingGraph::neighbours(AccountKey account) {
  ++look_ups_.lists;
  const auto found = cached_.neighbours(account);
  // The counts come first, since they say whether the lists are too dear, or empty.
  if (!found) (cached_.profile(account) ? needs_.lists : needs_.profiles).push_back(account);
  return found;
}

AskingGraph::LookUps AskingGraph::fetch_missing() {
  Needs needs = std::exchange(needs_, {});
  fetcher_.draws.add_needs(needs, fetcher_.scheduler.adapter().traits(), fetcher_.ledger);
  const LookUps missed{remove_repeats(needs.profiles), remove_repeats(needs.lists)};
  if (missed.profiles + missed.lists == 0 && needs.positions.empty() && !needs.extent) {
    throw std::logic_error("the walk waits, but has asked for nothing");
  }
  fetcher_.fetch(std::move(needs));
  return missed;
}

}  // namespace saunter
