#include "daemon/crawl/novelty.hpp"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_set.hpp>

namespace saunter {
namespace {

// They cost nothing, and give a small network's estimates time to settle.
constexpr std::size_t least_idle_rounds = 4096;

bool is_all_cached(std::span<const AccountKey> starts, GraphView& cached) {
  boost::unordered_flat_set<AccountKey> reached(starts.begin(), starts.end());
  std::vector<AccountKey> to_open(starts.begin(), starts.end());
  while (!to_open.empty()) {
    const auto lists = cached.neighbours(to_open.back());
    if (!lists) return false;
    to_open.pop_back();
    for (const AccountKey neighbour : lists->slots) {
      if (reached.insert(neighbour).second) to_open.push_back(neighbour);
    }
    cached.release();
  }
  return !starts.empty();
}

}  // namespace

void NoveltyWatch::note(AccountKey visited) {
  const std::size_t index = index_of(visited);
  if (index >= visited_.size()) visited_.resize(2 * index + 1);
  idle_visits_ = visited_[index] ? idle_visits_ + 1 : 0;
  accounts_visited_ += visited_[index] ? 0 : 1;
  visited_[index] = true;
  has_searched_cache_ = false;
}

std::optional<std::string> NoveltyWatch::after_round(std::size_t walkers, std::span<const AccountKey> starts,
                                                     GraphView& cached) {
  const std::size_t idle_rounds = idle_visits_ / walkers;
  if (idle_rounds < least_idle_rounds || !std::has_single_bit(idle_rounds)) return std::nullopt;
  has_searched_cache_ = true;
  if (is_all_cached(starts, cached)) return "nothing reachable is left to fetch";
  if (idle_rounds * walkers < std::max<std::size_t>(200'000, 50 * accounts_visited_)) return std::nullopt;
  return "the walk no longer reaches anything that is not cached";
}

}  // namespace saunter
