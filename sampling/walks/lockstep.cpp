#include "sampling/walks/lockstep.hpp"

namespace saunter {

std::optional<Visit> Lockstep::escape(GraphView& graph, std::size_t walker) const {
  for (const auto* refuges : {&starts_, &positions_}) {
    for (std::size_t offset = 0; offset < refuges->size(); ++offset) {
      const AccountKey refuge = (*refuges)[(walker + offset) % refuges->size()];
      const auto list = graph.neighbours(refuge);
      if (!list) return std::nullopt;
      if (can_stand_on(*list)) return Visit{refuge, rounds_ == 0 ? Move::start : Move::jump};
    }
  }
  return Visit{};
}

}  // namespace saunter
