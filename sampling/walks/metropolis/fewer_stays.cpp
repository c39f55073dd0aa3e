// beta-MHRW and Reselecting-MHRW (Matsumura and Shudo 2019): MHRW that proposes low degrees more often. Under cost
// reduction it begins with a phase of plain MHRW, named "mhrw", whose mean degree stands in for unknown degrees.
#include <cmath>

#include "sampling/walks/makers.hpp"
#include "sampling/walks/metropolis/believed_degrees.hpp"

namespace saunter {
namespace {

class FewerStaysWalk final : public Walk {
 public:
  FewerStaysWalk(const Plan& plan, std::vector<AccountKey> starts)
      : plan_(plan), walkers_(plan, std::move(starts)), degrees_(plan), inquiries_(plan.walkers) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    std::ranges::fill(inquiries_, Inquiry{});
    const Progress progress = walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) {
      Inquiry& inquiry = inquiries_[here.walker];
      return in_mhrw_phase() ? mhrw_step(graph, here, rng, inquiry) : step(graph, here, rng, inquiry);
    });
    if (progress != Progress::stepped) return progress;
    if (in_mhrw_phase() && !add_degrees(graph, round)) return Progress::waiting;
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      degrees_.learn(inquiries_[walker]);
      degrees_.learn({round[walker].account, true});
    }
    const auto steps = static_cast<std::int64_t>(walkers_.rounds());
    walkers_.commit(round);
    if (!degrees_.has_begun() &&
        (!plan_.tuning.cost_reduction || steps >= plan_.mhrw_steps || degrees_.queries() >= plan_.mhrw_queries)) {
      degrees_.begin(std::max(1.0, degree_sum_ / static_cast<double>(walkers_.rounds() * round.size())));
    }
    degrees_.end_round();
    return progress;
  }

  void archive(Archive& archive) override {
    walkers_.archive(archive);
    degrees_.archive(archive);
    archive(degree_sum_);
  }

  std::string_view phase() const override { return in_mhrw_phase() ? "mhrw" : "walk"; }

 private:
  struct Proposal {
    AccountKey account;
    double degree;
  };

  bool in_mhrw_phase() const { return plan_.tuning.cost_reduction && !degrees_.has_begun(); }

  bool add_degrees(GraphView& graph, std::span<const Visit> round) {
    double sum = 0;
    for (const Visit& visit : round) {
      const auto profile = graph.profile(visit.account);
      if (!profile) return false;
      sum += std::max(profile->degree, 1U);
    }
    degree_sum_ += sum;
    return true;
  }

  // Accepts with min(1, Q_ji / Q_ij). Both are chances of one slot: two accounts have as many slots for each other.
  std::optional<Visit> step(GraphView& graph, const Stance& here, Rng& rng, Inquiry& inquiry) {
    const DegreeTally* near = degrees_.tally(graph, here.account, here.slots);
    const auto own_degree = degrees_.degree(graph, here.account);
    if (near == nullptr || !own_degree) return std::nullopt;
    const auto proposal = propose(graph, here, *near, rng);
    if (!proposal) return std::nullopt;
    if (std::isinf(proposal->degree)) return here.stay();
    const double forth = chance(*near, proposal->degree);

    inquiry = {proposal->account, true};
    const auto list = graph.neighbours(proposal->account);
    if (!list) return std::nullopt;
    if (!can_stand_on(*list)) return here.stay();
    const DegreeTally* far = degrees_.tally(graph, proposal->account, list->slots);
    if (far == nullptr) return std::nullopt;
    return rng.unit() * forth < chance(*far, *own_degree) ? Visit{proposal->account, Move::edge} : here.stay();
  }

  double chance(const DegreeTally& tally, double degree) const {
    return plan_.method == Method::beta_mhrw ? tally.beta_chance(degree) : tally.reselect_chance(degree);
  }

  // beta-MHRW picks by rejection, which needs no table of the slots. Reselecting keeps the first of two equal
  // degrees, which is a choice at random.
  std::optional<Proposal> propose(GraphView& graph, const Stance& here, const DegreeTally& tally, Rng& rng) const {
    for (std::optional<Proposal> first;;) {
      const AccountKey account = here.slots[rng.below(here.slots.size())];
      const auto degree = degrees_.degree(graph, account);
      if (!degree) return std::nullopt;
      const Proposal picked{account, *degree};
      if (plan_.method == Method::beta_mhrw) {
        if (rng.unit() < tally.beta_weight(picked.degree)) return picked;
      } else if (first) {
        return picked.degree < first->degree ? picked : *first;
      } else {
        first = picked;
      }
    }
  }

  Plan plan_;
  Lockstep walkers_;
  BelievedDegrees degrees_;
  double degree_sum_ = 0;  // over the visits of the MHRW phase
  std::vector<Inquiry> inquiries_;
};

}  // namespace

std::unique_ptr<Walk> make_fewer_stays_walk(const WalkSetup& setup) {
  return std::make_unique<FewerStaysWalk>(setup.plan, setup.starts);
}

}  // namespace saunter
