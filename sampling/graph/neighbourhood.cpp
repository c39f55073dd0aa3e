#include "sampling/graph/neighbourhood.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

namespace saunter {
namespace {

// Two numbers that sort as one, which pdqsort does without branches.
std::uint64_t sortable_pair(std::uint64_t major, std::uint64_t minor) { return major << 32 | minor; }
std::uint32_t minor_of(std::uint64_t pair) { return static_cast<std::uint32_t>(pair); }

}  // namespace

std::optional<std::size_t> Neighbourhood::find(AccountKey neighbour) const {
  const auto found = std::ranges::lower_bound(by_key, neighbour, {}, [&](auto index) { return ties[index].account; });
  if (found == by_key.end() || ties[*found].account != neighbour) return std::nullopt;
  return *found;
}

std::optional<Neighbourhood> read_neighbourhood(GraphView& graph, AccountKey account) {
  const auto list = graph.neighbours(account);
  if (!list) return std::nullopt;
  if (list->state != AccountState::ok) return Neighbourhood{.account = account};
  const auto own = graph.profile(account);
  std::vector<Profile> profiles;
  if (!graph.profiles(list->slots, profiles) || !own) return std::nullopt;

  std::vector<std::uint64_t> keys(list->slots.size());
  for (std::size_t slot = 0; slot < keys.size(); ++slot) keys[slot] = sortable_pair(index_of(list->slots[slot]), slot);
  boost::sort::pdqsort(keys.begin(), keys.end());

  // Keys depend on timing, so equal degrees go by the first slot.
  std::vector<std::uint64_t> order;
  order.reserve(keys.size());
  std::vector<std::uint32_t> rank_of_slot(keys.size());
  std::vector<std::uint8_t> slots_of_rank;
  slots_of_rank.reserve(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (index > 0 && keys[index] >> 32 == keys[index - 1] >> 32) {
      ++slots_of_rank.back();
      continue;
    }
    const std::uint32_t slot = minor_of(keys[index]);
    rank_of_slot[slot] = static_cast<std::uint32_t>(order.size());
    slots_of_rank.push_back(1);
    order.push_back(sortable_pair(profiles[slot].degree, slot));
  }
  boost::sort::pdqsort(order.begin(), order.end());

  Neighbourhood found{.account = account, .degree = std::max(own->degree, 1U), .counted = own->counted};
  found.by_key.resize(order.size());
  found.ties.reserve(order.size());
  for (const std::uint64_t pair : order) {
    const std::uint32_t slot = minor_of(pair);
    const Profile& profile = profiles[slot];
    found.by_key[rank_of_slot[slot]] = static_cast<std::uint32_t>(found.ties.size());
    found.ties.push_back({list->slots[slot], std::max(profile.degree, 1U), slots_of_rank[rank_of_slot[slot]],
                          profile.state == AccountState::ok, profile.counted});
  }
  return found;
}

}  // namespace saunter
