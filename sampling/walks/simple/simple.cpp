// The simple random walk, and the non-backtracking one of Lee, Xu and Eun (2012). Both visit an account in proportion
// to the length of its list, whatever its profile states, and a stay is a visit.
#include "sampling/walks/lockstep.hpp"
#include "sampling/walks/makers.hpp"

namespace saunter {
namespace {

class SimpleWalk final : public Walk {
 public:
  SimpleWalk(const Plan& plan, std::vector<AccountKey> starts) : walkers_(plan, std::move(starts)) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    const Progress progress = walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) {
      return follow_slot(graph, here, here.slots[rng.below(here.slots.size())]);
    });
    if (progress == Progress::stepped) walkers_.commit(round);
    return progress;
  }

  void archive(Archive& archive) override { walkers_.archive(archive); }

 private:
  Lockstep walkers_;
};

// Picks among the slots that do not lead back. Where mutual and one-way follows mix, that alone would favour the
// one-way ones, so the pick is accepted with (n - slots back) / (n - slots on), and the walker otherwise turns round.
AccountKey onward_account(std::span<const AccountKey> slots, AccountKey back, Rng& rng) {
  if (slots.size() <= 2 && slots.front() == back && slots.back() == back) return back;
  AccountKey onward = back;
  while (onward == back) onward = slots[rng.below(slots.size())];
  // An account fills at most two slots. Only one toss in n - 1 needs them counted, so a step takes constant time.
  const auto length = static_cast<double>(slots.size());
  const double toss = rng.unit();
  if (toss * (length - 1) < length - 2) return onward;
  const auto others = [&](AccountKey account) {
    return length - static_cast<double>(std::ranges::count(slots, account));
  };
  return toss * others(onward) < others(back) ? onward : back;
}

class NonBacktrackingWalk final : public Walk {
 public:
  NonBacktrackingWalk(const Plan& plan, std::vector<AccountKey> starts)
      : walkers_(plan, std::move(starts)), entries_(plan.walkers, no_account), tried_(entries_) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    const Progress progress = walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) {
      tried_[here.walker] = onward_account(here.slots, entries_[here.walker], rng);
      return follow_slot(graph, here, tried_[here.walker]);
    });
    if (progress != Progress::stepped) return progress;
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      const Move move = round[walker].move;
      // A slot to a dead end is a self-loop: the walker comes back in through it.
      entries_[walker] = move == Move::edge   ? walkers_.position(walker)
                         : move == Move::stay ? tried_[walker]
                                              : no_account;
    }
    walkers_.commit(round);
    return progress;
  }

  void archive(Archive& archive) override {
    walkers_.archive(archive);
    archive(entries_);
  }

 private:
  Lockstep walkers_;
  std::vector<AccountKey> entries_;  // the account through whose slots each walker came
  std::vector<AccountKey> tried_;
};

}  // namespace

std::unique_ptr<Walk> make_srw(const WalkSetup& setup) {
  return std::make_unique<SimpleWalk>(setup.plan, setup.starts);
}

std::unique_ptr<Walk> make_nbrw(const WalkSetup& setup) {
  return std::make_unique<NonBacktrackingWalk>(setup.plan, setup.starts);
}

}  // namespace saunter
