#pragma once

#include <cstdint>
#include <set>

#include "adapters/reading.hpp"
#include "storage/cache/response_cache.hpp"

namespace saunter {

// How far the fetching of one list has come.
struct Paging {
  AccountKey owner{};
  Direction direction = Direction::followers;
  std::int64_t stated = 0;  // the profile's count
  ListState list;
  bool first_page_only = false;
  int empty_pages = 0;            // in a row
  std::set<std::size_t> cursors;  // hashes of those seen in this run
};

inline std::int64_t entries_of(const Page& page) { return std::ssize(page.accounts) + page.omitted; }

// How many entries to ask for where asking for more than there are ties up budget or quota.
std::int64_t fitted_page_size(const Paging& paging);
// Whether an empty last page would leave the list so far below its count that it looks like throttling.
bool ends_too_soon(const Paging& paging);

// Also sets the list's outcome if the page is the last.
void store_page(ResponseCache& cache, Paging& paging, Page page, WallTime now);
// Moves the lists that came with a profile into the cache.
void store_whole_lists(ResponseCache& cache, AccountKey owner, const Counts& counts, Profiles& found, WallTime now);

}  // namespace saunter
