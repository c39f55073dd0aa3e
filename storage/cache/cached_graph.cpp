#include "storage/cache/cached_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "storage/findings/crawl_facts.hpp"
#include "storage/sqlite/packed_numbers.hpp"

namespace saunter {
namespace {

constexpr std::size_t generation_bytes = 4 << 20;
constexpr std::size_t list_overhead_bytes = 96;
constexpr std::int64_t no_counts = -1;

}  // namespace

CachedGraph::CachedGraph(const SQLite::Database& db, std::uint32_t max_degree)
    : max_degree_(max_degree),
      outcomes_(db, "SELECT outcome FROM list WHERE account = ? AND outcome IS NOT NULL"),
      pages_(db, "SELECT members FROM page WHERE account = ? AND direction = ? ORDER BY rowid") {}

void CachedGraph::set_profile(AccountKey account, AccountState state, const std::optional<Counts>& counts) {
  set_standing(account, state, counts ? std::int64_t{counts->followers} + counts->following : no_counts);
}

void CachedGraph::set_standing(AccountKey account, AccountState state, std::int64_t sum_of_counts) {
  const auto degree =
      static_cast<std::uint32_t>(std::clamp<std::int64_t>(sum_of_counts, 0, std::numeric_limits<std::uint32_t>::max()));
  if (index_of(account) == size()) standings_.emplace_back();
  Standing& standing = standings_.at(index_of(account));
  standing.degree = std::min<std::uint32_t>(degree, Standing::large);
  standing.state = static_cast<std::uint16_t>(state);
  standing.has_counts = sum_of_counts != no_counts ? 1 : 0;
  if (degree >= Standing::large) large_degrees_[account] = degree;
}

// Each column that is read adds a tenth to the time, which is most of a large crawl's start.
void CachedGraph::load_profiles(const SQLite::Database& db, const std::function<void(const Sql&)>& take_name) {
  Sql(db, fmt::format("SELECT {}, coalesce(followers + following, {}), state FROM account ORDER BY key",
                      take_name ? "coalesce(id, mark)" : "NULL", no_counts))
      .each_row([&](const Sql& row) {
        set_standing(key_at(size()), row.whole<AccountState>(2), row.whole(1));
        if (take_name) take_name(row);
      });
  if (count_accounts(db) != size()) throw std::runtime_error("rows have been deleted from the account table");
}

std::optional<Profile> CachedGraph::profile(AccountKey account) {
  const Standing standing = standings_[index_of(account)];
  const auto state = static_cast<AccountState>(standing.state);
  if (state == AccountState::ok && standing.has_counts == 0) return std::nullopt;
  const std::uint32_t degree = standing.degree == Standing::large ? large_degrees_.at(account) : standing.degree;
  Profile found{degree, state, standing.has_counts != 0 && is_member(state)};
  if (found.state == AccountState::ok && found.degree > max_degree_) found.state = AccountState::too_large;
  return found;
}

bool CachedGraph::profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) {
  out.clear();
  for (const AccountKey account : accounts) {
    const auto found = profile(account);
    if (!found) return false;
    out.push_back(*found);
  }
  return true;
}

std::optional<Neighbours> CachedGraph::neighbours(AccountKey account) {
  const auto owner = profile(account);
  if (!owner) return std::nullopt;
  if (owner->state != AccountState::ok) return Neighbours{.state = owner->state};

  auto found = recent_.find(account);
  if (found == recent_.end()) {
    auto list = take_list(account);
    if (!list) return std::nullopt;
    const std::size_t bytes = list->slots.capacity() * sizeof(AccountKey) + list_overhead_bytes;
    recent_bytes_ += bytes;
    largest_list_bytes_ = std::max(largest_list_bytes_, bytes);
    found = recent_.emplace(account, std::move(*list)).first;
  }
  return Neighbours{found->second.slots, found->second.followers, found->second.state};
}

std::optional<CachedGraph::List> CachedGraph::take_list(AccountKey account) {
  if (const auto found = older_.find(account); found != older_.end()) {
    List list = std::move(found->second);
    older_.erase(found);
    return list;
  }
  List list;
  int finished = 0;
  outcomes_.with(account).each_row([&](const Sql& row) {
    ++finished;
    list.state = std::max(list.state, row.whole<AccountState>(0));
  });
  if (list.state != AccountState::ok) return list;
  if (finished < 2) return std::nullopt;

  list.slots = listed_so_far(account, Direction::followers);
  list.followers = static_cast<std::uint32_t>(list.slots.size());
  const auto following = listed_so_far(account, Direction::following);
  list.slots.insert(list.slots.end(), following.begin(), following.end());
  list.slots.shrink_to_fit();
  return list;
}

std::vector<AccountKey> CachedGraph::listed_so_far(AccountKey account, Direction direction) {
  std::vector<AccountKey> members;
  on_this_list_.resize(size());
  pages_.with(account, direction).each_row([&](const Sql& row) {
    each_packed_number(row.text(0), [&](std::uint64_t member) {
      if (member == index_of(account) || on_this_list_.at(member)) return;
      on_this_list_[member] = true;
      members.push_back(key_at(member));
    });
  });
  for (const AccountKey member : members) on_this_list_[index_of(member)] = false;
  return members;
}

// A list that goes unused for two generations is dropped. A generation always has room beside the largest list.
void CachedGraph::release() {
  if (recent_bytes_ < generation_bytes + 2 * largest_list_bytes_) return;
  older_ = std::exchange(recent_, {});
  recent_bytes_ = 0;
}

}  // namespace saunter
