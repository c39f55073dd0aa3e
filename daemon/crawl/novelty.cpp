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

std::optional<std::string> NoveltyWatch::after_round(std::span<const Visit> round, bool fetched,
                                                     std::span<const AccountKey> starts, GraphView& cached) {
  idle_rounds_ = fetched ? 0 : idle_rounds_ + 1;
  for (const Visit& visit : round) {
    const std::size_t index = index_of(visit.account);
    if (index >= visited_.size()) visited_.resize(2 * index + 1);
    if (visited_[index]) continue;
    visited_[index] = true;
    ++accounts_visited_;
    idle_rounds_ = 0;
  }
  if (idle_rounds_ < least_idle_rounds || !std::has_single_bit(idle_rounds_)) return std::nullopt;
  if (is_all_cached(starts, cached)) return "nothing reachable is left to fetch";
  if (idle_rounds_ * round.size() < std::max<std::size_t>(200'000, 50 * accounts_visited_)) return std::nullopt;
  return "the walk no longer reaches anything that is not cached";
}

}  // namespace saunter
