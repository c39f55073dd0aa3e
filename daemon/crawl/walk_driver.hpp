#pragma once

#include <map>
#include <memory>
#include <vector>

#include "daemon/crawl/asking_graph.hpp"
#include "daemon/crawl/novelty.hpp"
#include "daemon/crawl/seeding.hpp"
#include "sampling/walks/walk.hpp"

namespace saunter {

// Takes a walk forward through the cache, fetching what it waits for. The visits pile up until they are taken.
class WalkDriver {
 public:
  // The plan may change until `start`. A `phase` that is given stands for all of the walk's own.
  WalkDriver(Fetcher& fetcher, FetchLoop& loop, const Plan& plan, Shelf* shelf, std::string phase = {});

  void start(std::vector<AccountKey> starts);
  bool has_started() const { return walk_ != nullptr; }
  // Lets the balanced walk use what the budget now allows: more seeds, a higher limit on degrees, and draws that check
  // its reach. `plan` is made anew from that budget. Throws Halt.
  void widen(const Plan& plan, Seeder& seeder, std::span<const Seed> seeds);

  // Takes one round or prepares for it, or ends the crawl. Throws Halt.
  void take_round();

  std::int64_t rounds() const { return rounds_; }
  std::int64_t steps() const { return walk_ ? std::max<std::int64_t>(walk_->steps_after(rounds_), 0) : 0; }
  bool exhausted() const { return !exhaustion_.empty(); }
  // Look-ups since the visits were last taken: a measure of the work that a crash would repeat.
  std::int64_t work() const { return work_; }

  NoveltyWatch& novelty() { return novelty_; }
  const Trace& trace() const { return trace_; }
  // Enters the cache hits of these visits in the logbook, which is to be saved with them.
  void enter_hits();
  void forget_visits();
  void archive(Archive& archive);

 private:
  Fetcher& fetcher_;
  const Plan& plan_;
  Shelf* shelf_;
  std::string phase_;
  AskingGraph graph_;
  NoveltyWatch novelty_;
  std::vector<AccountKey> starts_;
  std::unique_ptr<Walk> walk_;
  std::int64_t rounds_ = 0;
  std::string exhaustion_;
  std::vector<Visit> round_;
  Trace trace_;
  std::int64_t work_ = 0;
  std::map<std::string, AskingGraph::LookUps> hits_;  // by phase
};

}  // namespace saunter
