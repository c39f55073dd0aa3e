#pragma once

#include "sampling/walks/lockstep.hpp"
#include "sampling/walks/usde/dummy_edges.hpp"

namespace saunter {

// Unbiased Sampling with Dummy Edges (Wang, Li, Tyson, Li and Xie): MHRW whose stays are moved onto dummy edges. The
// warm-up counts one walker's steps.
class UsdeWalk final : public Walk {
 public:
  UsdeWalk(const Plan& plan, std::vector<AccountKey> starts, Shelf* shelf = nullptr);

  Progress advance(GraphView& graph, std::span<Visit> round) override;
  void archive(Archive& archive) override;

  const DummyEdges& dummy_edges() const { return dummy_edges_; }

 private:
  std::optional<Visit> step(GraphView& graph, const Stance& here, Rng& rng) const;

  std::uint32_t warmup_;
  Lockstep walkers_;
  DummyEdges dummy_edges_;
};

}  // namespace saunter
