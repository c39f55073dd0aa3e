#include "sampling/walks/wheel.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "sampling/walks/balanced.hpp"

namespace saunter {

Wheel::Wheel(SlotWeight kind, const Profile& own, std::span<const AccountKey> slots,
             std::span<const Profile> profiles) {
  struct Arc {
    AccountKey account;
    std::uint32_t first_slot;
    std::uint32_t slots;
  };
  std::vector<Arc> arcs;
  arcs.reserve(slots.size());
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    if (profiles[slot].state == AccountState::ok) arcs.push_back({slots[slot], slot, 1});
  }
  std::ranges::sort(arcs, {}, [](const Arc& arc) { return std::pair{arc.account, arc.first_slot}; });
  std::size_t kept = 0;
  for (const Arc& arc : arcs) {
    if (kept > 0 && arcs[kept - 1].account == arc.account) {
      ++arcs[kept - 1].slots;
    } else {
      arcs[kept++] = arc;
    }
  }

  // Ties go by the server's order, since keys depend on timing.
  std::vector<std::uint32_t> order(kept);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t arc) {
    return std::pair{profiles[arcs[arc].first_slot].degree, arcs[arc].first_slot};
  });
  by_key_.resize(kept);
  neighbours_.reserve(kept);
  ends_.reserve(kept);
  double end = 0;
  for (const std::uint32_t index : order) {
    const Arc& arc = arcs[index];
    by_key_[index] = static_cast<std::uint32_t>(neighbours_.size());
    neighbours_.push_back(arc.account);
    end += arc.slots * slot_width(kind, usable_degree(own), usable_degree(profiles[arc.first_slot]));
    ends_.push_back(end);
  }
}

AccountKey Wheel::exit(AccountKey entry, Rng& rng) const {
  if (neighbours_.empty()) return no_account;
  const double turn = ends_.back();
  double from = 0;
  double to = turn;
  const auto found = std::ranges::lower_bound(by_key_, entry, {}, [&](auto place) { return neighbours_[place]; });
  if (found != by_key_.end() && neighbours_[*found] == entry) {
    from = *found == 0 ? 0 : ends_[*found - 1];
    to = ends_[*found];
  }
  double point = from + rng.unit() * (to - from);
  point += (0.4 + 0.2 * rng.unit()) * turn;
  if (point >= turn) point -= turn;
  const auto place = static_cast<std::size_t>(std::ranges::upper_bound(ends_, point) - ends_.begin());
  return neighbours_[std::min(place, size() - 1)];
}

}  // namespace saunter
