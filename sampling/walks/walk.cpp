#include "sampling/walks/walk.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "base/invariant.hpp"
#include "base/random.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

constexpr std::uint64_t most_draws_without_start = 100'000;

// The first draws that can be stood on. It asks for no more draws than could still be needed.
std::optional<std::vector<AccountKey>> draw_starts(std::size_t walkers, GraphView& graph) {
  std::vector<AccountKey> starts;
  for (std::uint64_t number = 0; starts.size() < walkers;) {
    if (starts.empty() && number > most_draws_without_start) {
      throw UsageError("uniform draws found no account with a list that can be read; give seeds instead");
    }
    const std::uint64_t end = number + walkers - starts.size();
    if (!graph.draw(end - 1)) return std::nullopt;
    bool waiting = false;
    for (; number < end; ++number) {
      const auto account = graph.draw(number);
      const auto list = account ? graph.neighbours(*account) : std::nullopt;
      waiting = waiting || !list;
      if (list && can_stand_on(*list)) starts.push_back(*account);
    }
    if (waiting) return std::nullopt;
  }
  return starts;
}

}  // namespace

std::vector<std::size_t> order_of_seeds(const Plan& plan, std::size_t seeds) {
  constexpr std::uint64_t seed_stream = 0x5E'ED00'0000;
  std::vector<std::size_t> places(seeds);
  std::iota(places.begin(), places.end(), 0);
  Rng rng{plan.random_seed, seed_stream, 0};
  for (std::size_t next = 0; seeds > plan.walkers && next < seeds; ++next)
    std::swap(places[next], places[next + rng.below(seeds - next)]);
  places.resize(std::min(seeds, std::max<std::size_t>(plan.most_seeds, plan.walkers)));
  return places;
}

std::optional<std::vector<AccountKey>> choose_starts(const Plan& plan, std::span<const AccountKey> seeds,
                                                     GraphView& graph) {
  std::vector<AccountKey> starts;
  if (!descriptor_of(plan.method).follows_ties) return starts;
  if (seeds.empty()) return draw_starts(plan.walkers, graph);
  for (std::size_t walker = 0; walker < plan.walkers; ++walker) starts.push_back(seeds[walker % seeds.size()]);
  return starts;
}

std::unique_ptr<Walk> make_walk(const Plan& plan, std::vector<AccountKey> starts, Shelf* shelf) {
  const WalkDescriptor& walk = descriptor_of(plan.method);
  invariant(walk.make != nullptr, "a plan names a walk");
  invariant(!walk.follows_ties || starts.size() == plan.walkers, "each walker has a start");
  return walk.make({plan, std::move(starts), shelf});
}

}  // namespace saunter
