#pragma once

#include <span>
#include <vector>

#include "daemon/crawl/asking_graph.hpp"

namespace saunter {

// Looks every seed up, and returns their accounts without repeats. Throws UsageError, which names each seed that no
// walk can start from.
std::vector<std::pair<AccountKey, const Seed*>> resolve_seeds(Fetcher& fetcher, std::span<const Seed> seeds);

// Reads the start of both lists of an account and of one that it is tied to, since a token may be allowed only its
// own. Throws NeedsPerson if they are withheld.
void prove_lists_readable(Fetcher& fetcher, AccountKey account);

// One start for each walker. Only as many seeds are paid for as there are walkers, and a seed whose lists are too dear
// gives way to an account that it is tied to. Throws UsageError, or NeedsPerson where the token is the likely cause.
std::vector<AccountKey> find_starts(Fetcher& fetcher, const Plan& plan, std::span<const Seed> seeds);

}  // namespace saunter
