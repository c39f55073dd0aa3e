#include "sampling/walks/balanced/wheel_cache.hpp"

#include <cmath>

namespace saunter {
namespace {

// An entry's own memory is worth about ten ties.
std::size_t cached_ties(const WheelCache::Entry& entry) { return entry.list.ties.size() + 10; }

}  // namespace

WheelCache::Entry* WheelCache::find(GraphView& graph, AccountKey account, std::uint64_t round) {
  auto found = entries_.find(account);
  if (found == entries_.end()) {
    auto list = read_neighbourhood(graph, account);
    if (!list) return nullptr;
    found = entries_.emplace(account, Entry{.list = std::move(*list)}).first;
    ties_ += cached_ties(found->second);
  }
  found->second.last_round = round;
  return &found->second;
}

const Wheel& WheelCache::wheel(Entry& entry, const TourState& state, std::uint32_t chart) {
  for (const auto& [number, wheel] : entry.wheels) {
    if (number == chart) return wheel;
  }
  std::erase_if(entry.wheels, [&](const auto& old) { return state.chart(old.first).gate_ends.empty(); });
  return entry.wheels.emplace_back(chart, Wheel{entry.list, state.seen(), state.chart(chart), state.touring()}).second;
}

// The longer a list, the longer it may lie idle, unless too much would then be kept.
void WheelCache::trim(std::uint64_t round) {
  constexpr std::size_t most_kept = 1'500'000;
  if (ties_ < trim_at_) return;
  for (const double patience : {1.0, 0.1, 0.0}) {
    boost::unordered::erase_if(entries_, [&](const auto& item) {
      const std::size_t ties = cached_ties(item.second);
      const bool idle = static_cast<double>(round - item.second.last_round) > 2 + patience * std::sqrt(ties);
      if (idle) ties_ -= ties;
      return idle;
    });
    if (ties_ <= most_kept) break;
  }
  trim_at_ = ties_ + ties_between_trims;
}

}  // namespace saunter
