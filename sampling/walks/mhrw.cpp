#include "sampling/walks/mhrw.hpp"

namespace saunter {
namespace {

class MetropolisWalk final : public Walk {
 public:
  MetropolisWalk(const Plan& plan, std::vector<AccountKey> starts) : walkers_(plan, std::move(starts)) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    const Progress progress = walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) {
      Inquiry inquiry;
      return mhrw_step(graph, here, rng, inquiry);
    });
    if (progress == Progress::stepped) walkers_.commit(round);
    return progress;
  }

  void archive(Archive& archive) override { walkers_.archive(archive); }

 private:
  Lockstep walkers_;
};

}  // namespace

std::unique_ptr<Walk> make_mhrw(const Plan& plan, std::vector<AccountKey> starts) {
  return std::make_unique<MetropolisWalk>(plan, std::move(starts));
}

}  // namespace saunter
