#include "daemon/crawl/seeding.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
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

void Seeder::add_walkable(const Resolved& resolved, std::vector<AccountKey>& walkable) {
  const auto lacks_list = [&](const auto& seed) { return !graph_.neighbours(seed.first); };
  while (std::ranges::count_if(resolved, lacks_list) > 0) graph_.fetch_missing();

  for (const auto& [account, seed] : resolved) {
    const Neighbours lists = *graph_.neighbours(account);
    std::optional start = can_stand_on(lists) ? std::optional{account} : std::nullopt;
    if (lists.state == AccountState::too_large || lists.state == AccountState::truncated) {
      start = stand_in_for(account, {walkable.begin(), walkable.end()});
      if (start) log_info(fmt::format("{} is too large to list; its walker starts next to it", seed->shown));
    }
    if (start) {
      if (std::ranges::count(walkable, *start) == 0) walkable.push_back(*start);
      continue;
    }
    const bool shows_none = lists.state == AccountState::hidden_lists;
    lists_withheld_ |= shows_none;
    problems_.push_back(fmt::format(
        "{} {}", seed->shown,
        shows_none ? "counts follows but shows none: its lists are hidden, or this token may read only its own lists"
                   : seed_problem(lists.state)));
    to_ask_again_.push_back(account);
  }
}

Seeder::Resolved Seeder::look_up(std::span<const Seed> seeds, std::span<const std::size_t> places) {
  std::vector<std::optional<AccountKey>> accounts(places.size());
  while (true) {
    std::vector<std::pair<std::uint64_t, Reference>> unknown;
    for (std::size_t index = 0; index < places.size(); ++index) {
      const std::size_t place = places[index];
      if (!accounts[index]) accounts[index] = fetcher_.seed(place, seeds[place].reference);
      if (!accounts[index]) unknown.emplace_back(place, seeds[place].reference);
    }
    if (unknown.empty()) break;
    loop_.fetch({need_seeds(std::move(unknown))});
  }
  const auto lacks_profile = [&](auto account) { return account != no_account && !graph_.profile(*account); };
  while (std::ranges::count_if(accounts, lacks_profile) > 0) graph_.fetch_missing();

  Resolved resolved;
  std::set<AccountKey> seen;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const AccountKey account = *accounts[index];
    const Seed& seed = seeds[places[index]];
    const AccountState state = account == no_account ? AccountState::missing : graph_.profile(account)->state;
    if (account != no_account) check_seed_row(seed, fetcher_.account(account).handle);
    if (state != AccountState::ok && state != AccountState::too_large) {
      problems_.push_back(fmt::format("{} {}", seed.shown, seed_problem(state)));
      if (state == AccountState::hidden_lists && !graph_.profile(account)->counted) uncounted_ = account;
    } else if (graph_.profile(account)->degree == 0) {
      problems_.push_back(seed.shown + " has no followers and follows nobody, or hides them");
    } else if (seen.insert(account).second) {
      resolved.emplace_back(account, &seed);
    }
    const bool is_gone = state >= AccountState::suspended && state <= AccountState::missing;
    if (!is_gone && !seen.contains(account)) to_ask_again_.push_back(account);
  }
  return resolved;
}

void Seeder::report_problems(bool has_good_seeds) {
  if (has_good_seeds) {
    for (const std::string& problem : std::exchange(problems_, {})) {
      if (reported_.insert(problem).second) log_warning(problem + "; going on with the other seeds");
    }
    return;
  }
  for (const AccountKey account : to_ask_again_) fetcher_.drop_account(account);
  loop_.commit();
  // Where counts are withheld the token is the likelier cause, and a list's refusal says so.
  if (uncounted_) {
    first_entries(*uncounted_, Direction::followers);
    fetcher_.drop_account(*uncounted_);
    loop_.commit();
  }
  if (lists_withheld_) throw NeedsPerson(seed_problems_text(problems_));
  throw UsageError(seed_problems_text(problems_));
}

Seeder::Resolved Seeder::resolve_seeds(std::span<const Seed> seeds) {
  std::vector<std::size_t> places(seeds.size());
  std::iota(places.begin(), places.end(), 0);
  Resolved resolved = look_up(seeds, places);
  report_problems(!resolved.empty());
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
  const auto order = order_of_seeds({.walkers = plan.walkers, .random_seed = plan.random_seed}, seeds.size());
  std::vector<AccountKey> walkable;
  for (std::span<const std::size_t> rest = order; !rest.empty() && walkable.size() < plan.walkers;) {
    const std::size_t count = std::min(rest.size(), plan.walkers - walkable.size());
    add_walkable(look_up(seeds, rest.first(count)), walkable);
    rest = rest.subspan(count);
  }
  report_problems(seeds.empty() || !walkable.empty());
  return graph_.insist([&] { return choose_starts(plan, walkable, graph_); });
}

std::vector<AccountKey> Seeder::open_seeds(const Plan& plan, std::span<const Seed> seeds) {
  std::vector<AccountKey> open;
  for (const auto& [account, seed] : look_up(seeds, order_of_seeds(plan, seeds.size()))) {
    if (graph_.profile(account)->state == AccountState::ok) open.push_back(account);
  }
  report_problems(true);
  return open;
}

}  // namespace saunter
