#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "adapters/adapter.hpp"
#include "adapters/question.hpp"
#include "sampling/graph/graph_view.hpp"

namespace saunter {

struct JobList;

// Something to be fetched, which makes its own jobs. Each is defined in jobs/, beside the type of those jobs. No
// account may be named twice in one fetch.
using Need = std::function<void(JobList&)>;

Need need_profiles(std::vector<AccountKey> accounts, bool are_tied);      // see LookUp
Need need_seeds(std::vector<std::pair<std::uint64_t, Reference>> seeds);  // each with its place
Need need_positions(std::vector<std::uint64_t> positions);
Need need_runs(std::vector<RegisterBlock> runs);  // of the register
Need need_extent(Extent of);
Need need_lists(std::vector<AccountKey> owners);
Need need_first_page(AccountKey owner, Direction direction);
// One request to each route, for something that is cached already.
Need need_canaries();
// Looks up these stored accounts, and counts in `alike` those that are still much as they were.
Need need_likeness(std::vector<AccountKey> accounts, std::size_t& alike);

}  // namespace saunter
