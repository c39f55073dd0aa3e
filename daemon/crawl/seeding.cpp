#include "daemon/crawl/seeding.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "daemon/io/log.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/walks/walk.hpp"

namespace saunter {
namespace {

// The same number are weighed however large a page the cache holds, so that the choice does not depend on it.
constexpr std::size_t stand_ins_weighed = 25;

std::string_view seed_problem(AccountState state) {
  switch (state) {
    case AccountState::ok:
      return "is tied to no account of this network's population";
    case AccountState::missing:
      return "names no account; check its spelling";
    case AccountState::hidden_lists:
      return "is private, or this token may not see other accounts' follows and so cannot walk";
    case AccountState::suspended:
      return "is suspended";
    case AccountState::deactivated:
      return "is deactivated";
    case AccountState::outside:
      return "is not of this network's population";
    case AccountState::opted_out:
      return "has opted out of being crawled";
    case AccountState::excluded:
      return "is excluded by the config";
    case AccountState::forgotten:
      return "has been erased with `saunter forget`";
    case AccountState::too_large:
      return "has more follows than walk.max_degree, and so have the accounts tied to it";
    default:
      return "has lists that the server does not give in full";
  }
}

std::string seed_problems_text(const std::vector<std::string>& problems) {
  return fmt::format("{}\nRemove or replace {}, and run again.", fmt::join(problems, "\n"),
                     problems.size() == 1 ? "that seed" : "those seeds");
}

std::optional<AccountKey> known_seed(Fetcher& fetcher, std::size_t place, const Reference& seed) {
  if (const auto resolved = fetcher.collector.seed(place)) return resolved;
  const auto cached =
      seed.kind == Reference::Kind::id ? fetcher.cache.find(seed.text) : fetcher.cache.find_handle(seed.text);
  if (!cached || !fetcher.cache.graph().profile(*cached)) return std::nullopt;
  fetcher.cache.put_seed(place, *cached);
  return cached;
}

std::vector<AccountKey> first_entries(Fetcher& fetcher, AccountKey account, Direction direction) {
  const auto list = fetcher.cache.list(account, direction);
  if (!list || (!list->outcome && list->length == 0)) fetcher.fetch({.first_pages = {{account, direction}}});
  auto entries = fetcher.cache.graph().listed_so_far(account, direction);
  entries.resize(std::min(entries.size(), stand_ins_weighed));
  return entries;
}

// The best-connected account that can be visited among the first entries of the seed's lists.
std::optional<AccountKey> stand_in_for(Fetcher& fetcher, AccountKey seed, const std::set<AccountKey>& taken) {
  AskingGraph graph(fetcher);
  CachedGraph& cached = fetcher.cache.graph();
  for (const Direction direction : {Direction::following, Direction::followers}) {
    auto entries = first_entries(fetcher, seed, direction);
    std::vector<Profile> profiles;
    while (!graph.profiles(entries, profiles)) graph.fetch_missing();
    std::ranges::stable_sort(entries, std::greater{}, [&](AccountKey entry) { return cached.profile(entry)->degree; });
    for (const AccountKey entry : entries) {
      if (!taken.contains(entry) && can_stand_on(graph.insist([&] { return graph.neighbours(entry); }))) return entry;
    }
  }
  return std::nullopt;
}

std::vector<AccountKey> walkable_seeds(Fetcher& fetcher, std::span<const Seed> seeds) {
  const auto resolved = resolve_seeds(fetcher, seeds);
  AskingGraph graph(fetcher);
  const auto lacks_list = [&](const auto& seed) { return !graph.neighbours(seed.first); };
  while (std::ranges::count_if(resolved, lacks_list) > 0) graph.fetch_missing();

  std::vector<AccountKey> walkable;
  std::set<AccountKey> taken;
  std::vector<std::string> problems;
  bool withheld = false;
  for (const auto& [account, seed] : resolved) {
    const Neighbours lists = *graph.neighbours(account);
    std::optional start = can_stand_on(lists) ? std::optional{account} : std::nullopt;
    if (lists.state == AccountState::too_large || lists.state == AccountState::truncated) {
      start = stand_in_for(fetcher, account, taken);
      if (start) log_info(fmt::format("{} is too large to list; its walker starts next to it", seed->shown));
    }
    if (start) {
      walkable.push_back(*start);
      taken.insert(*start);
      continue;
    }
    const bool shows_none = lists.state == AccountState::hidden_lists;
    withheld |= shows_none;
    problems.push_back(fmt::format(
        "{} {}", seed->shown,
        shows_none ? "counts follows but shows none: its lists are hidden, or this token may read only its own lists"
                   : seed_problem(lists.state)));
    // The next run may have a better token.
    fetcher.cache.drop_account(account);
  }
  fetcher.commit();
  if (withheld) throw NeedsPerson(seed_problems_text(problems));
  if (!problems.empty()) throw UsageError(seed_problems_text(problems));
  return walkable;
}

}  // namespace

std::vector<std::pair<AccountKey, const Seed*>> resolve_seeds(Fetcher& fetcher, std::span<const Seed> seeds) {
  std::vector<std::optional<AccountKey>> accounts(seeds.size());
  while (true) {
    Needs needs;
    for (std::size_t place = 0; place < seeds.size(); ++place) {
      if (!accounts[place]) accounts[place] = known_seed(fetcher, place, seeds[place].reference);
      if (!accounts[place]) needs.seeds.emplace_back(place, seeds[place].reference);
    }
    if (needs.seeds.empty()) break;
    fetcher.fetch(std::move(needs));
  }
  AskingGraph graph(fetcher);
  const auto lacks_profile = [&](auto account) { return account != no_account && !graph.profile(*account); };
  while (std::ranges::count_if(accounts, lacks_profile) > 0) graph.fetch_missing();

  std::vector<std::pair<AccountKey, const Seed*>> resolved;
  std::set<AccountKey> seen;
  std::vector<std::string> problems;
  std::optional<AccountKey> uncounted;
  for (std::size_t place = 0; place < seeds.size(); ++place) {
    const AccountKey account = *accounts[place];
    const AccountState state = account == no_account ? AccountState::missing : graph.profile(account)->state;
    if (state != AccountState::ok && state != AccountState::too_large) {
      problems.push_back(fmt::format("{} {}", seeds[place].shown, seed_problem(state)));
      if (state == AccountState::hidden_lists && !graph.profile(account)->counted) uncounted = account;
    } else if (graph.profile(account)->degree == 0) {
      problems.push_back(seeds[place].shown + " has no followers and follows nobody, or hides them");
    } else if (seen.insert(account).second) {
      resolved.emplace_back(account, &seeds[place]);
    }
    // The next run may find it changed, or have a better token.
    const bool is_gone = state >= AccountState::suspended && state <= AccountState::missing;
    if (!is_gone && !seen.contains(account)) fetcher.cache.drop_account(account);
  }
  fetcher.commit();
  // Where counts are withheld the token is the likelier cause, and a list's refusal says so.
  if (uncounted) {
    first_entries(fetcher, *uncounted, Direction::followers);
    fetcher.cache.drop_account(*uncounted);
    fetcher.commit();
  }
  if (!problems.empty()) throw UsageError(seed_problems_text(problems));
  return resolved;
}

void prove_lists_readable(Fetcher& fetcher, AccountKey account) {
  AskingGraph graph(fetcher);
  const auto entries_of = [&](AccountKey owner) {
    auto entries = first_entries(fetcher, owner, Direction::followers);
    const auto following = first_entries(fetcher, owner, Direction::following);
    entries.insert(entries.end(), following.begin(), following.end());
    const auto served_nothing = [&](Direction direction) {
      const auto list = fetcher.cache.list(owner, direction);
      return list && list->length == 0 &&
             (list->outcome == AccountState::ok || list->outcome == AccountState::hidden_lists);
    };
    if (!served_nothing(Direction::followers) || !served_nothing(Direction::following)) return entries;
    fetcher.cache.drop_account(owner);
    fetcher.commit();
    throw NeedsPerson(
        "this token cannot walk: lists that count follows come back empty, so it may read only its own (or that "
        "account hides them)");
  };
  for (const AccountKey entry : entries_of(account)) {
    const Profile profile = graph.insist([&] { return graph.profile(entry); });
    if (profile.state != AccountState::ok || profile.degree == 0) continue;
    entries_of(entry);
    return;
  }
}

std::vector<AccountKey> find_starts(Fetcher& fetcher, const Plan& plan, std::span<const Seed> seeds) {
  if (!descriptor_of(plan.method).follows_ties) return {};
  const auto walkable = walkable_seeds(fetcher, seeds.first(std::min<std::size_t>(seeds.size(), plan.walkers)));
  AskingGraph graph(fetcher);
  return graph.insist([&] { return choose_starts(plan, walkable, graph); });
}

}  // namespace saunter
