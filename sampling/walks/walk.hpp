#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/archive.hpp"
#include "sampling/walks/plan.hpp"
#include "sampling/walks/shelf.hpp"
#include "sampling/walks/trace.hpp"

namespace saunter {

enum class Progress : std::uint8_t {
  stepped,
  waiting,    // the graph answered "not yet"
  prepared,   // it has got on, but has no visit yet
  exhausted,  // the walk has nowhere left to go
};

// All the walkers of a crawl. They move in rounds, one step each, so a walk cannot depend on timing.
class Walk {
 public:
  virtual ~Walk() = default;

  // Takes one round, and writes a visit for each walker; the first round gives the starts. When it must wait, it has
  // asked the graph for all that any walker is so far known to need, and has changed nothing that `archive` saves or
  // that could alter a visit: the round is then tried again, perhaps by a restored walk.
  virtual Progress advance(GraphView& graph, std::span<Visit> round) = 0;
  virtual void archive(Archive& archive) = 0;
  // Offers what the budget now allows: `plan` is made anew from it, and the seeds have known profiles. The walk takes
  // up what it can use at the end of the next round, and returns whether there is any. `archive` does not save an
  // offer.
  virtual bool offer(const Plan& /*plan*/, std::span<const AccountKey> /*seeds*/) { return false; }

  // Appends what it has recorded for weighing since the last call. `archive` does not save that.
  virtual void hand_over(Trace& /*trace*/) {}
  // What `budget.steps` counts, after so many rounds.
  virtual std::int64_t steps_after(std::int64_t rounds) const { return rounds - 1; }

  // The `costs.phase` under which the next round's spending goes.
  virtual std::string_view phase() const { return "walk"; }
};

// The places of the seeds to use, of so many. If they outnumber the walkers, the order is random, since a user's is
// seldom fair. A larger budget uses more of the same order.
std::vector<std::size_t> order_of_seeds(const Plan& plan, std::size_t seeds);

// One start for each walker: visitable accounts with at least one slot, dealt from the seeds in turn or, without
// seeds, drawn uniformly. Seeds must already be known to be such accounts. Empty while the graph answers "not yet".
// The `uniform` method needs no starts, and gets an empty vector.
std::optional<std::vector<AccountKey>> choose_starts(const Plan& plan, std::span<const AccountKey> seeds,
                                                     GraphView& graph);

struct WalkSetup {
  const Plan& plan;
  std::vector<AccountKey> starts;
  // Without one, all of the walk's state stays in memory. A walk is restored with the shelf that it was saved with.
  Shelf* shelf = nullptr;
};

std::unique_ptr<Walk> make_walk(const Plan& plan, std::vector<AccountKey> starts, Shelf* shelf = nullptr);

}  // namespace saunter
