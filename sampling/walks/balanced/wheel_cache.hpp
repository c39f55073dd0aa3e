#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>
#include <vector>

#include "sampling/walks/balanced/tour_state.hpp"
#include "sampling/walks/balanced/wheel.hpp"

namespace saunter {

// Lists that were read lately, with their wheels, so that a revisit costs no more than a search.
class WheelCache {
 public:
  struct Entry {
    Neighbourhood list;
    std::vector<std::pair<std::uint32_t, Wheel>> wheels;  // by chart
    std::uint64_t last_round = 0;
  };

  // Null while the graph answers "not yet". The entry lasts until the next call.
  Entry* find(GraphView& graph, AccountKey account, std::uint64_t round);
  static const Wheel& wheel(Entry& entry, const TourState& state, std::uint32_t chart);
  // Call it after each round.
  void trim(std::uint64_t round);

 private:
  static constexpr std::size_t ties_between_trims = 500'000;

  boost::unordered_flat_map<AccountKey, Entry> entries_;
  std::size_t ties_ = 0;
  std::size_t trim_at_ = ties_between_trims;
};

}  // namespace saunter
