#include "daemon/crawl/asking_graph.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/invariant.hpp"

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
  if (!found) missing_profiles_.push_back(account);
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
  if (!found) (cached_.profile(account) ? missing_lists_ : missing_profiles_).push_back(account);
  return found;
}

AskingGraph::LookUps AskingGraph::fetch_missing() {
  auto profiles = std::exchange(missing_profiles_, {});
  auto lists = std::exchange(missing_lists_, {});
  const bool are_tied = !profiles.empty() || !lists.empty();
  std::ranges::copy(fetcher_.look_ahead_for_draws(), std::back_inserter(profiles));
  const LookUps missed{remove_repeats(profiles), remove_repeats(lists)};
  invariant(missed.profiles + missed.lists > 0 || fetcher_.positions().lacks_anything(),
            "a walk that waits has asked for something");
  if (fetcher_.traits().costs.profile_carries_lists) {
    profiles.insert(profiles.end(), lists.begin(), lists.end());
    lists.clear();
  }
  std::vector<Need> needs = fetcher_.positions().take_needs();
  needs.insert(needs.begin(), {need_lists(std::move(lists)), need_profiles(std::move(profiles), are_tied)});
  loop_.fetch(needs);
  return missed;
}

}  // namespace saunter
