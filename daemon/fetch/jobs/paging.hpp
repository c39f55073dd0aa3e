#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>

#include "adapters/reading.hpp"
#include "daemon/fetch/job.hpp"

namespace saunter {

// How far the fetching of one list has come.
struct Paging {
  AccountKey owner{};
  Direction direction = Direction::followers;
  std::int64_t stated = 0;  // the profile's count
  ListState list;
  bool first_page_only = false;
  boost::unordered_flat_set<std::size_t> seen;  // hashes of what its pages have brought in this run
  std::int64_t stagnation = 0;                  // pages and repeated entries since anything was new
};

inline std::int64_t entries_of(const Page& page) { return std::ssize(page.accounts) + page.omitted; }

// How many entries to ask for where asking for more than there are ties up budget or quota.
std::int64_t fitted_page_size(const Paging& paging);
Surprise surprise_at_page(const Paging& paging, const Page& page, const FetchState& state);
// For the lists that came with a profile.
Surprise surprise_at_whole_lists(const Profiles& found);

// Also sets the list's outcome if the page is the last.
void store_page(FetchState& state, Paging& paging, Page page, WallTime now);
// Moves the lists that came with a profile into the cache.
void store_whole_lists(FetchState& state, AccountKey owner, const Counts& counts, Profiles& found, WallTime now);

}  // namespace saunter
