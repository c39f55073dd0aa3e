// Tours from the accounts seen so far into those not yet seen: see docs/method.md.
#include <algorithm>

#include "sampling/walks/balanced/tour_state.hpp"
#include "sampling/walks/balanced/wheel_cache.hpp"
#include "sampling/walks/makers.hpp"

namespace saunter {
namespace {

class BalancedWalk final : public Walk {
 public:
  BalancedWalk(const Plan& plan, std::vector<AccountKey> starts)
      : seed_(plan.random_seed), starts_(std::move(starts)), state_(plan) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    bool ready = true;
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      const auto visit = step(graph, walker);
      ready = ready && visit;
      if (visit) round[walker] = *visit;
    }
    if (!ready) return Progress::waiting;
    if (std::ranges::find(round, no_account, &Visit::account) != round.end()) return Progress::exhausted;
    for (std::size_t walker = 0; walker < round.size() && (!state_.seen().is_complete() || state_.has_offer());
         ++walker) {
      record_.steps.push_back(step_taken(graph, walker, round[walker]));
    }
    const std::uint32_t max_degree = state_.max_degree();
    auto chart = state_.commit(round, graph,
                               [&](AccountKey account) -> const Neighbourhood& { return read(graph, account)->list; });
    if (chart) record_.charts.push_back(std::move(*chart));
    if (state_.max_degree() != max_degree) cache_ = {};
    cache_.trim(state_.round());
    return Progress::stepped;
  }

  void archive(Archive& archive) override {
    archive(starts_);
    state_.archive(archive);
    if (archive.restoring()) cache_ = {};
  }

  bool offer(const Plan& plan, std::span<const AccountKey> seeds) override { return state_.offer(plan, seeds); }

  void hand_over(Trace& trace) override {
    TourRecord& tours = trace.tours;
    std::ranges::move(record_.charts, std::back_inserter(tours.charts));
    // The rounds after a census have no steps, and a wider walk may follow them.
    if (!record_.steps.empty()) tours.steps.resize(trace.visits.size());
    tours.steps.insert(tours.steps.end(), record_.steps.begin(), record_.steps.end());
    record_.charts.clear();
    record_.steps.clear();
  }

 private:
  WheelCache::Entry* read(GraphView& graph, AccountKey account) { return cache_.find(graph, account, state_.round()); }

  // Call it before the round is committed.
  TourStep step_taken(GraphView& graph, std::size_t index, const Visit& visit) {
    const TourState::Walker& walker = state_.walker(index);
    const bool jumps = visit.move == Move::jump && state_.can_jump();
    const std::uint32_t chart = jumps ? state_.latest_chart() : walker.chart;
    TourStep taken;
    if (jumps) {
      taken.left_by_gate = !state_.must_jump(index) && state_.has_gate(walker.chart, walker.account);
      taken.entered_by_gate = state_.has_gate(chart, visit.refused == no_account ? visit.account : visit.refused);
      if (visit.refused != no_account) return taken;
    }
    WheelCache::Entry& here = *read(graph, visit.account);
    const Wheel& wheel = WheelCache::wheel(here, state_, chart);
    taken.width = wheel.circumference();
    if (const auto tie = here.list.find(visit.refused))
      taken.refused_width = wheel.width(*tie + 1) / here.list.ties[*tie].slots;
    return taken;
  }

  // Empty while the graph answers "not yet".
  std::optional<Visit> step(GraphView& graph, std::size_t index) {
    if (state_.round() == 0) return first_standing(graph, index, Move::start);
    const TourState::Walker& walker = state_.walker(index);
    WheelCache::Entry* here = read(graph, walker.account);
    if (here == nullptr) return std::nullopt;
    Rng rng{seed_, index, state_.round()};
    if (here->list.is_dead_end()) return escape(graph, index, rng);
    if (state_.must_jump(index)) return jump(graph, walker, rng);
    if (state_.latest_chart() == TourState::blank_chart) {
      const AccountKey seed = state_.seen().unread_seed(index);
      if (seed != no_account) return arrive(graph, Visit{seed, Move::jump}, Visit{walker.account, Move::jump, seed});
    }

    const Wheel& wheel = WheelCache::wheel(*here, state_, walker.chart);
    if (wheel.circumference() <= 0) {
      return state_.can_jump() ? jump(graph, walker, rng) : Visit{walker.account, Move::stay};
    }
    const auto entry_tie = here->list.find(walker.entry);
    const std::size_t arc = wheel.exit(entry_tie ? *entry_tie + 1 : Wheel::gate_arc, rng, state_.touring());
    if (arc == Wheel::gate_arc) return jump(graph, walker, rng);
    const AccountKey next = here->list.ties[arc - 1].account;
    return arrive(graph, Visit{next, Move::edge}, Visit{walker.account, Move::stay, next});
  }

  // A jump to a dead end is a tour of no steps, which weighing must be able to tell from a refused tie.
  std::optional<Visit> jump(GraphView& graph, const TourState::Walker& walker, Rng& rng) {
    const auto& ends = state_.chart(state_.latest_chart()).gate_ends;
    const auto gate = std::ranges::lower_bound(ends, (1 - rng.unit()) * ends.back());
    const AccountKey next = state_.seen().entries()[static_cast<std::size_t>(gate - ends.begin())].account;
    return arrive(graph, Visit{next, Move::jump}, Visit{walker.account, Move::jump, next});
  }

  std::optional<Visit> arrive(GraphView& graph, const Visit& arrival, const Visit& refusal) {
    const WheelCache::Entry* there = read(graph, arrival.account);
    if (there == nullptr) return std::nullopt;
    return there->list.is_dead_end() ? refusal : arrival;
  }

  // The account under this walker has been forgotten, so it must not stay.
  std::optional<Visit> escape(GraphView& graph, std::size_t index, Rng& rng) {
    if (state_.can_jump()) {
      const auto visit = jump(graph, state_.walker(index), rng);
      if (!visit || visit->refused == no_account) return visit;
    }
    return first_standing(graph, index, Move::jump);
  }

  // The walker's own start, unless that has been forgotten. The visit has no account if there is nowhere to stand.
  std::optional<Visit> first_standing(GraphView& graph, std::size_t index, Move move) {
    for (std::size_t offset = 0; offset < 2 * starts_.size(); ++offset) {
      const std::size_t other = (index + offset) % starts_.size();
      const AccountKey account = offset < starts_.size() ? starts_[other] : state_.walker(other).entry;
      if (account == no_account) continue;
      const WheelCache::Entry* there = read(graph, account);
      if (there == nullptr) return std::nullopt;
      if (!there->list.is_dead_end()) return Visit{account, move};
    }
    return Visit{};
  }

  std::uint64_t seed_;
  std::vector<AccountKey> starts_;
  TourState state_;
  WheelCache cache_;
  TourRecord record_;
};

}  // namespace

std::unique_ptr<Walk> make_balanced_walk(const WalkSetup& setup) {
  return std::make_unique<BalancedWalk>(setup.plan, setup.starts);
}

}  // namespace saunter
