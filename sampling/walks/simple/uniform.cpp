// Independent uniform draws, the UNI of Gjoka and others (2010). It fetches no lists.
#include "sampling/walks/makers.hpp"
namespace saunter {
namespace {

class UniformDraws final : public Walk {
 public:
  explicit UniformDraws(const Plan& plan) : walkers_(plan.walkers) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    // The last draw comes first, since asking for it asks for all the others.
    for (std::size_t walker = walkers_; walker-- > 0;) {
      const auto account = graph.draw(drawn_ + walker);
      if (!account) return Progress::waiting;
      round[walker] = {*account, drawn_ == 0 ? Move::start : Move::jump};
    }
    drawn_ += walkers_;
    tally_ = graph.draw_tally();
    return Progress::stepped;
  }

  void archive(Archive& archive) override { archive(drawn_); }

  void hand_over(Trace& trace) override { trace.draws = tally_; }

 private:
  std::uint32_t walkers_;
  std::uint64_t drawn_ = 0;
  DrawTally tally_;
};

}  // namespace

std::unique_ptr<Walk> make_uniform(const WalkSetup& setup) { return std::make_unique<UniformDraws>(setup.plan); }

}  // namespace saunter
