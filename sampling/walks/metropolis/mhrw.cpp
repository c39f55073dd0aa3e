#include "sampling/walks/metropolis/mhrw.hpp"

#include <typeinfo>

#include "sampling/graph/memory_graph.hpp"
#include "sampling/walks/makers.hpp"

namespace saunter {
namespace {

class MetropolisWalk final : public Walk {
 public:
  MetropolisWalk(const Plan& plan, std::vector<AccountKey> starts)
      : walkers_(plan, std::move(starts)), proposals_(plan.walkers), hopefuls_(plan.walkers) {}

  // In memory a step is so short that virtual calls would be most of it.
  Progress advance(GraphView& graph, std::span<Visit> round) override {
    return typeid(graph) == typeid(MemoryGraph) ? advance_on(static_cast<MemoryGraph&>(graph), round)
                                                : advance_on(graph, round);
  }

  void archive(Archive& archive) override { walkers_.archive(archive); }

 private:
  struct Hopeful {
    std::size_t walker;
    Profile stated;
  };

  // Each stage is taken for all walkers before the next, so that their reads from memory overlap.
  template <class View>
  [[gnu::flatten]] Progress advance_on(View& graph, std::span<Visit> round) {
    Progress progress = walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) -> std::optional<Visit> {
      if (!propose_mhrw(graph, here, rng, proposals_[here.walker])) return std::nullopt;
      return here.stay();
    });
    const auto wait = [&] { progress = progress == Progress::stepped ? Progress::waiting : progress; };

    std::size_t hopefuls = 0;
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      const MhrwProposal& proposal = proposals_[walker];
      if (proposal.slot == nullptr) continue;
      if (const auto stated = graph.profile(*proposal.slot)) {
        hopefuls_[hopefuls] = {walker, *stated};
        hopefuls += static_cast<std::size_t>(passes_on_profile(proposal, *stated));
      } else {
        wait();
      }
    }
    for (const auto& [walker, stated] : std::span{hopefuls_}.first(hopefuls)) {
      const MhrwProposal& proposal = proposals_[walker];
      const auto list = graph.neighbours(*proposal.slot);
      if (!list) wait();
      if (list && passes_on_list(proposal, stated, *list)) round[walker] = {*proposal.slot, Move::edge};
    }
    for (MhrwProposal& proposal : proposals_) proposal.slot = nullptr;
    if (progress == Progress::stepped) walkers_.commit(round);
    return progress;
  }

  Lockstep walkers_;
  std::vector<MhrwProposal> proposals_;  // of nobody between rounds
  std::vector<Hopeful> hopefuls_;        // the first few have passed on their candidates' profiles
};

}  // namespace

std::unique_ptr<Walk> make_mhrw(const WalkSetup& setup) {
  return std::make_unique<MetropolisWalk>(setup.plan, setup.starts);
}

}  // namespace saunter
