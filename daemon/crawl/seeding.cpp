#include "daemon/crawl/seeding.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "daemon/fetch/named_people.hpp"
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

}  // namespace

std::vector<AccountKey> Seeder::first_entries(AccountKey account, Direction direction) {
  const auto list = fetcher_.list(account, direction);
  if (!list || (!list->outcome && list->length == 0)) loop_.fetch({need_first_page(account, direction)});
  auto entries = fetcher_.graph().listed_so_far(account, direction);
  entries.resize(std::min(entries.size(), stand_ins_weighed));
  return entries;
}

// The best-connected account that can be visited among the first entries of the seed's lists.
std::optional<AccountKey> Seeder::stand_in_for(AccountKey seed, const std::set<AccountKey>& taken) {
  CachedGraph& cached = fetcher_.graph();
  for (const Direction direction : {Direction::following, Direction::followers}) {
    auto entries = first_entries(seed, direction);
    std::vector<Profile> profiles;
    while (!graph_.profiles(entries, profiles)) graph_.fetch_missing();
    std::ranges::stable_sort(entries, std::greater{}, [&](AccountKey entry) { return cached.profile(entry)->degree; });
    for (const AccountKey entry : entries) {
      if (!taken.contains(entry) && can_stand_on(graph_.insist([&] { return graph_.neighbours(entry); }))) return entry;
    }
  }
  return std::nullopt;
}

std::vector<AccountKey> Seeder::walkable_seeds(std::span<const Seed> seeds) {
  const auto resolved = resolve_seeds(seeds);
  const auto lacks_list = [&](const auto& seed) { return !graph_.neighbours(seed.first); };
  while (std::ranges::count_if(resolved, lacks_list) > 0) graph_.fetch_missing();

  std::vector<AccountKey> walkable;
  std::set<AccountKey> taken;
  std::vector<std::string> problems;
  bool withheld = false;
  for (const auto& [account, seed] : resolved) {
    const Neighbours lists = *graph_.neighbours(account);
    std::optional start = can_stand_on(lists) ? std::optional{account} : std::nullopt;
    if (lists.state == AccountState::too_large || lists.state == AccountState::truncated) {
      start = stand_in_for(account, taken);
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
    fetcher_.drop_account(account);
  }
  loop_.commit();
  if (withheld) throw NeedsPerson(seed_problems_text(problems));
  if (!problems.empty()) throw UsageError(seed_problems_text(problems));
  return walkable;
}

std::vector<std::pair<AccountKey, const Seed*>> Seeder::resolve_seeds(std::span<const Seed> seeds) {
  std::vector<std::optional<AccountKey>> accounts(seeds.size());
  while (true) {
    std::vector<std::pair<std::uint64_t, Reference>> unknown;
    for (std::size_t place = 0; place < seeds.size(); ++place) {
      if (!accounts[place]) accounts[place] = fetcher_.seed(place, seeds[place].reference);
      if (!accounts[place]) unknown.emplace_back(place, seeds[place].reference);
    }
    if (unknown.empty()) break;
    loop_.fetch({need_seeds(std::move(unknown))});
  }
  const auto lacks_profile = [&](auto account) { return account != no_account && !graph_.profile(*account); };
  while (std::ranges::count_if(accounts, lacks_profile) > 0) graph_.fetch_missing();

  std::vector<std::pair<AccountKey, const Seed*>> resolved;
  std::set<AccountKey> seen;
  std::vector<std::string> problems;
  std::optional<AccountKey> uncounted;
  for (std::size_t place = 0; place < seeds.size(); ++place) {
    const AccountKey account = *accounts[place];
    const AccountState state = account == no_account ? AccountState::missing : graph_.profile(account)->state;
    if (account != no_account) check_seed_row(seeds[place], fetcher_.account(account).handle);
    if (state != AccountState::ok && state != AccountState::too_large) {
      problems.push_back(fmt::format("{} {}", seeds[place].shown, seed_problem(state)));
      if (state == AccountState::hidden_lists && !graph_.profile(account)->counted) uncounted = account;
    } else if (graph_.profile(account)->degree == 0) {
      problems.push_back(seeds[place].shown + " has no followers and follows nobody, or hides them");
    } else if (seen.insert(account).second) {
      resolved.emplace_back(account, &seeds[place]);
    }
    // The next run may find it changed, or have a better token.
    const bool is_gone = state >= AccountState::suspended && state <= AccountState::missing;
    if (!is_gone && !seen.contains(account)) fetcher_.drop_account(account);
  }
  loop_.commit();
  // Where counts are withheld the token is the likelier cause, and a list's refusal says so.
  if (uncounted) {
    first_entries(*uncounted, Direction::followers);
    fetcher_.drop_account(*uncounted);
    loop_.commit();
  }
  if (!problems.empty()) throw UsageError(seed_problems_text(problems));
  return resolved;
}

void Seeder::prove_lists_readable(AccountKey account) {
  const auto entries_of = [&](AccountKey owner) {
    auto entries = first_entries(owner, Direction::followers);
    const auto following = first_entries(owner, Direction::following);
    entries.insert(entries.end(), following.begin(), following.end());
    const auto served_nothing = [&](Direction direction) {
      const auto list = fetcher_.list(owner, direction);
      return list && list->length == 0 &&
             (list->outcome == AccountState::ok || list->outcome == AccountState::hidden_lists);
    };
    if (!served_nothing(Direction::followers) || !served_nothing(Direction::following)) return entries;
    fetcher_.drop_account(owner);
    loop_.commit();
    throw NeedsPerson(
        "this token cannot walk: lists that count follows come back empty, so it may read only its own (or that "
        "account hides them)");
  };
  for (const AccountKey entry : entries_of(account)) {
    const Profile profile = graph_.insist([&] { return graph_.profile(entry); });
    if (profile.state != AccountState::ok || profile.degree == 0) continue;
    entries_of(entry);
    return;
  }
}

std::vector<AccountKey> Seeder::find_starts(const Plan& plan, std::span<const Seed> seeds) {
  if (!descriptor_of(plan.method).follows_ties) return {};
  const auto walkable = walkable_seeds(seeds.first(std::min<std::size_t>(seeds.size(), plan.walkers)));
  return graph_.insist([&] { return choose_starts(plan, walkable, graph_); });
}

}  // namespace saunter
