#include "sampling/walks/mhrw.hpp"

#include <typeinfo>

#include "sampling/memory_graph.hpp"

namespace saunter {
namespace {

class MetropolisWalk final : public Walk {
 public:
  MetropolisWalk(const Plan& plan, std::vector<AccountKey> starts)
      : walkers_(plan, std::move(starts)), proposals_(plan.walkers) {}

  // In memory a step is so short that virtual calls would be most of it.
  Progress advance(GraphView& graph, std::span<Visit> round) override {
    return typeid(graph) == typeid(MemoryGraph) ? advance_on(static_cast<MemoryGraph&>(graph), round)
                                                : advance_on(graph, round);
  }

  void archive(Archive& archive) override { walkers_.archive(archive); }

 private:
  // All walkers propose before any is judged, so that their reads from memory overlap.
  template <class View>
  [[gnu::flatten]] Progress advance_on(View& graph, std::span<Visit> round) {
    Progress progress = walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) -> std::optional<Visit> {
      if (!propose_mhrw(graph, here, rng, proposals_[here.walker])) return std::nullopt;
      return here.stay();
    });
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      const Ruling ruling = judge_mhrw(graph, proposals_[walker]);
      if (ruling == Ruling::accepted) round[walker] = {*proposals_[walker].slot, Move::edge};
      if (ruling == Ruling::not_yet && progress == Progress::stepped) progress = Progress::waiting;
      proposals_[walker].slot = nullptr;
    }
    if (progress == Progress::stepped) walkers_.commit(round);
    return progress;
  }

  Lockstep walkers_;
  std::vector<MhrwProposal> proposals_;  // of nobody between rounds
};

}  // namespace

std::unique_ptr<Walk> make_mhrw(const Plan& plan, std::vector<AccountKey> starts) {
  return std::make_unique<MetropolisWalk>(plan, std::move(starts));
}

}  // namespace saunter
