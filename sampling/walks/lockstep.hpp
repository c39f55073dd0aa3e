#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "sampling/walks/walk.hpp"

namespace saunter {

// What one walker knows when it chooses its step.
struct Stance {
  std::size_t walker;
  AccountKey account;
  std::span<const AccountKey> slots;  // never empty

  Visit stay() const { return {account, Move::stay}; }
};

// Where the walkers stand, and the part of a round that all random walks share. A round is first decided, which
// changes nothing, and committed only once every walker has its step.
class Lockstep {
 public:
  Lockstep(const Plan& plan, std::vector<AccountKey> starts);

  // `step(stance, rng)` gives a walker's visit, or nothing while it waits for the graph.
  template <class View, class Step>
  Progress decide(View& graph, std::span<Visit> round, Step step) const {
    Progress progress = Progress::stepped;
    for (std::size_t walker = 0; walker < positions_.size(); ++walker) {
      const AccountKey account = positions_[walker];
      const auto list = graph.neighbours(account);
      const auto take = [&](const std::optional<Visit>& visit) {
        if (visit) {
          round[walker] = *visit;
        } else {
          progress = Progress::waiting;
        }
      };
      if (!list) {
        progress = Progress::waiting;
      } else if (!can_stand_on(*list)) [[unlikely]] {
        const auto refuge = escape(graph, walker);
        if (refuge && refuge->account == no_account) return Progress::exhausted;
        take(refuge);
      } else if (rounds_ == 0) [[unlikely]] {
        round[walker] = {account, Move::start};
      } else {
        Rng rng{streams_[walker], rounds_};
        take(step(Stance{walker, account, list->slots}, rng));
      }
    }
    return progress;
  }

  void commit(std::span<const Visit> round) {
    std::ranges::transform(round, positions_.begin(), &Visit::account);
    ++rounds_;
  }

  std::uint64_t rounds() const { return rounds_; }
  AccountKey position(std::size_t walker) const { return positions_[walker]; }
  void archive(Archive& archive) { archive(starts_, positions_, rounds_); }

 private:
  // For a walker whose account has been forgotten: a jump to a start or, failing that, to another walker.
  std::optional<Visit> escape(GraphView& graph, std::size_t walker) const;

  std::vector<Rng::Stream> streams_;
  std::vector<AccountKey> starts_;
  std::vector<AccountKey> positions_;
  std::uint64_t rounds_ = 0;
};

// The move along a slot, or a stay if the slot leads to a dead end.
inline std::optional<Visit> follow_slot(GraphView& graph, const Stance& here, AccountKey target) {
  const auto list = graph.neighbours(target);
  if (!list) return std::nullopt;
  return can_stand_on(*list) ? Visit{target, Move::edge} : here.stay();
}

}  // namespace saunter
