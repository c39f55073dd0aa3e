#pragma once

#include <set>
#include <span>
#include <vector>

#include "daemon/crawl/asking_graph.hpp"

namespace saunter {

// Finds the accounts that a walk can start from.
class Seeder {
 public:
  using Resolved = std::vector<std::pair<AccountKey, const Seed*>>;

  Seeder(Fetcher& fetcher, FetchLoop& loop) : fetcher_(fetcher), loop_(loop), graph_(fetcher, loop) {}

  // Looks the seeds up, and returns the accounts of those that a walk can start from, without repeats. The log names
  // the others. Throws UsageError, which names them all, if that leaves none.
  Resolved resolve_seeds(std::span<const Seed> seeds);

  // Reads the start of both lists of an account and of one that it is tied to, since a token may be allowed only its
  // own. Throws NeedsPerson if they are withheld.
  void prove_lists_readable(AccountKey account);

  // One start for each walker, from the first seeds that serve in `order_of_seeds`. One whose lists are too dear gives
  // way to an account that it is tied to. If none serves it throws UsageError, or NeedsPerson where the token is the
  // likely cause.
  std::vector<AccountKey> find_starts(const Plan& plan, std::span<const Seed> seeds);

  // All the seeds that the plan can pay to look up, and that can be visited.
  std::vector<AccountKey> open_seeds(const Plan& plan, std::span<const Seed> seeds);

 private:
  std::vector<AccountKey> first_entries(AccountKey account, Direction direction);
  std::optional<AccountKey> stand_in_for(AccountKey seed, const std::set<AccountKey>& taken);
  Resolved look_up(std::span<const Seed> seeds, std::span<const std::size_t> places);
  void add_walkable(const Resolved& resolved, std::vector<AccountKey>& walkable);
  void report_problems(bool has_good_seeds);

  Fetcher& fetcher_;
  FetchLoop& loop_;
  AskingGraph graph_;
  std::vector<std::string> problems_;
  std::set<std::string> reported_;
  std::vector<AccountKey> to_ask_again_;  // the next run may find them changed, or have a better token
  std::optional<AccountKey> uncounted_;
  bool lists_withheld_ = false;
};

}  // namespace saunter
