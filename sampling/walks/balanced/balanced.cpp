#include "sampling/walks/balanced/balanced.hpp"

#include <algorithm>

#include "sampling/walks/balanced/itinerary.hpp"
#include "sampling/walks/balanced/wheel_cache.hpp"

namespace saunter {
namespace {

class BalancedWalk final : public Walk {
 public:
  BalancedWalk(const Plan& plan, std::vector<AccountKey> starts)
      : seed_(plan.random_seed), starts_(std::move(starts)), itinerary_(plan) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    bool ready = true;
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      const auto visit = step(graph, walker);
      ready = ready && visit;
      if (visit) round[walker] = *visit;
    }
    if (!ready) return Progress::waiting;
    if (std::ranges::find(round, no_account, &Visit::account) != round.end()) return Progress::exhausted;
    itinerary_.record(round, [&](AccountKey account) -> const Neighbourhood& { return read(graph, account)->list; });
    cache_.trim(itinerary_.round());
    return Progress::stepped;
  }

  void archive(Archive& archive) override {
    archive(starts_);
    itinerary_.archive(archive);
    if (archive.restoring()) cache_ = {};
  }

 private:
  WheelCache::Entry* read(GraphView& graph, AccountKey account) {
    return cache_.find(graph, account, itinerary_.round());
  }

  // Empty while the graph answers "not yet".
  std::optional<Visit> step(GraphView& graph, std::size_t index) {
    if (itinerary_.round() == 0) return first_standing(graph, index, Move::start);
    const Itinerary::Walker& walker = itinerary_.walker(index);
    WheelCache::Entry* here = read(graph, walker.account);
    if (here == nullptr) return std::nullopt;
    Rng rng{seed_, index, itinerary_.round()};
    if (here->list.is_dead_end()) return escape(graph, index, rng);
    if (itinerary_.must_jump(index)) return jump(graph, walker, rng);

    const Wheel& wheel = WheelCache::wheel(*here, itinerary_, walker.chart);
    if (wheel.circumference() <= 0) {
      return itinerary_.can_jump() ? jump(graph, walker, rng) : Visit{walker.account, Move::stay};
    }
    const auto entry_tie = here->list.find(walker.entry);
    const std::size_t arc = wheel.exit(entry_tie ? *entry_tie + 1 : Wheel::gate_arc, rng);
    if (arc == Wheel::gate_arc) return jump(graph, walker, rng);
    const AccountKey next = here->list.ties[arc - 1].account;
    return arrive(graph, Visit{next, Move::edge}, Visit{walker.account, Move::stay, next});
  }

  // A jump to a dead end is a tour of no steps, which weighing must be able to tell from a refused tie.
  std::optional<Visit> jump(GraphView& graph, const Itinerary::Walker& walker, Rng& rng) {
    const auto& ends = itinerary_.chart(itinerary_.latest_chart()).gate_ends;
    const auto gate = std::ranges::lower_bound(ends, (1 - rng.unit()) * ends.back());
    const AccountKey next = itinerary_.atlas().entries()[static_cast<std::size_t>(gate - ends.begin())].account;
    return arrive(graph, Visit{next, Move::jump}, Visit{walker.account, Move::jump, next});
  }

  std::optional<Visit> arrive(GraphView& graph, const Visit& arrival, const Visit& refusal) {
    const WheelCache::Entry* there = read(graph, arrival.account);
    if (there == nullptr) return std::nullopt;
    return there->list.is_dead_end() ? refusal : arrival;
  }

  // The account under this walker has been forgotten, so it must not stay.
  std::optional<Visit> escape(GraphView& graph, std::size_t index, Rng& rng) {
    if (itinerary_.can_jump()) {
      const auto visit = jump(graph, itinerary_.walker(index), rng);
      if (!visit || visit->refused == no_account) return visit;
    }
    return first_standing(graph, index, Move::jump);
  }

  // The walker's own start, unless that has been forgotten. The visit has no account if there is nowhere to stand.
  std::optional<Visit> first_standing(GraphView& graph, std::size_t index, Move move) {
    for (std::size_t offset = 0; offset < 2 * starts_.size(); ++offset) {
      const std::size_t other = (index + offset) % starts_.size();
      const AccountKey account = offset < starts_.size() ? starts_[other] : itinerary_.walker(other).entry;
      if (account == no_account) continue;
      const WheelCache::Entry* there = read(graph, account);
      if (there == nullptr) return std::nullopt;
      if (!there->list.is_dead_end()) return Visit{account, move};
    }
    return Visit{};
  }

  std::uint64_t seed_;
  std::vector<AccountKey> starts_;
  Itinerary itinerary_;
  WheelCache cache_;
};

}  // namespace

std::unique_ptr<Walk> make_balanced_walk(const Plan& plan, std::vector<AccountKey> starts) {
  return std::make_unique<BalancedWalk>(plan, std::move(starts));
}

}  // namespace saunter
