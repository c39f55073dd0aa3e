#pragma once

#include <set>
#include <span>
#include <vector>

#include "daemon/crawl/asking_graph.hpp"

namespace saunter {

// Finds the accounts that a walk can start from.
class Seeder {
 public:
  Seeder(Fetcher& fetcher, FetchLoop& loop) : fetcher_(fetcher), loop_(loop), graph_(fetcher, loop) {}

  // Looks every seed up, and returns their accounts without repeats. Throws UsageError, which names each seed that no
  // walk can start from.
  std::vector<std::pair<AccountKey, const Seed*>> resolve_seeds(std::span<const Seed> seeds);

  // Reads the start of both lists of an account and of one that it is tied to, since a token may be allowed only its
  // own. Throws NeedsPerson if they are withheld.
  void prove_lists_readable(AccountKey account);

  // One start for each walker. Only as many seeds are paid for as there are walkers, and a seed whose lists are too
  // dear gives way to an account that it is tied to. Throws UsageError, or NeedsPerson where the token is the likely
  // cause.
  std::vector<AccountKey> find_starts(const Plan& plan, std::span<const Seed> seeds);

 private:
  std::vector<AccountKey> first_entries(AccountKey account, Direction direction);
  std::optional<AccountKey> stand_in_for(AccountKey seed, const std::set<AccountKey>& taken);
  std::vector<AccountKey> walkable_seeds(std::span<const Seed> seeds);

  Fetcher& fetcher_;
  FetchLoop& loop_;
  AskingGraph graph_;
};

}  // namespace saunter
