#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sampling/graph_view.hpp"
#include "sampling/plan.hpp"
#include "sampling/random.hpp"

namespace saunter {

// An account's neighbours round a circle in order of degree, each as wide as the weight of its slots. Known dead ends
// are left out. Turning by a random angle keeps a uniform point uniform, so it leaves the walk's stationary
// distribution alone, while about half a turn never leads straight back.
class Wheel {
 public:
  Wheel(SlotWeight kind, const Profile& own, std::span<const AccountKey> slots, std::span<const Profile> profiles);

  std::size_t size() const { return neighbours_.size(); }
  // Where a walker that came from `entry` goes next. Any point serves as the entry if that is no neighbour.
  AccountKey exit(AccountKey entry, Rng& rng) const;

 private:
  std::vector<AccountKey> neighbours_;
  std::vector<double> ends_;           // where each neighbour's arc ends
  std::vector<std::uint32_t> by_key_;  // places in order of key, only to find an entry
};

}  // namespace saunter
