#include "daemon/fetch/jobs/paging.hpp"

#include <algorithm>
#include <functional>

namespace saunter {
namespace {

constexpr int most_empty_pages = 50;
constexpr std::int64_t entries_for_a_start = 25;
// A list this short that is longer than its count shows that a count of 0 cannot be trusted either.
constexpr std::int64_t small_count = 10;

// Hidden accounts explain a small gap. A larger one means that the server shows only the newest entries.
bool is_cut_off(const Paging& paging) {
  return paging.stated - paging.list.length > 50 && 10 * paging.list.length < 7 * paging.stated;
}

bool is_endless(const Paging& paging) {
  return paging.empty_pages > most_empty_pages || paging.list.length > 4 * paging.stated + 10'000;
}

}  // namespace

std::int64_t fitted_page_size(const Paging& paging) {
  if (paging.first_page_only) return entries_for_a_start;
  const std::int64_t expected = paging.stated - paging.list.length;
  // With room to spare, since a page that is exactly full is often followed by an empty one.
  return expected >= 0 ? expected + paging.stated / 8 + 5 : paging.list.length;
}

bool ends_too_soon(const Paging& paging) {
  return paging.list.length == 0 ? paging.stated > 0 : 5 * paging.list.length < 4 * paging.stated;
}

void store_page(ResponseCache& cache, Paging& paging, Page page, WallTime now) {
  ListState& list = paging.list;
  paging.cursors.insert(std::hash<std::string>{}(list.cursor));
  paging.empty_pages = entries_of(page) == 0 ? paging.empty_pages + 1 : 0;
  list.length += entries_of(page);
  list.cursor = page.next.value_or("");
  if (!page.next) {
    const AccountState if_cut_off = list.length == 0 ? AccountState::hidden_lists : AccountState::truncated;
    list.outcome = is_cut_off(paging) ? if_cut_off : AccountState::ok;
  } else if (paging.cursors.contains(std::hash<std::string>{}(list.cursor)) || is_endless(paging)) {
    list.outcome = AccountState::incomplete;
  }
  std::erase_if(page.accounts, [](const AccountRecord& entry) { return entry.id.empty(); });
  cache.put_page(paging.owner, paging.direction, cache.put_accounts(std::move(page.accounts), now));
  cache.put_list(paging.owner, paging.direction, list);
  if (paging.stated < small_count && list.length > paging.stated) cache.note_that_counts_trail();
}

void store_whole_lists(ResponseCache& cache, AccountKey owner, const Counts& counts, Profiles& found, WallTime now) {
  if (cache.list(owner, Direction::followers)) return;
  Paging followers{owner, Direction::followers, counts.followers};
  Paging following{owner, Direction::following, counts.following};
  store_page(cache, followers, {std::move(found.followers)}, now);
  store_page(cache, following, {std::move(found.following)}, now);
}

}  // namespace saunter
