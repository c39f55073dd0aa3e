#include "sampling/walks/lockstep.hpp"

#include "base/invariant.hpp"

namespace saunter {

Lockstep::Lockstep(const Plan& plan, std::vector<AccountKey> starts) : starts_(std::move(starts)), positions_(starts_) {
  invariant(!starts_.empty(), "a walk has walkers");
  for (std::size_t walker = 0; walker < starts_.size(); ++walker)
    streams_.push_back(Rng::stream(plan.random_seed, walker));
}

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
