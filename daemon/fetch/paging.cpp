#include "daemon/fetch/paging.hpp"

#include <algorithm>
#include <functional>

namespace saunter {
namespace {

constexpr int most_empty_pages = 50;
constexpr std::int64_t entries_for_a_start = 25;

std::int64_t entries_of(const Answer& page) { return static_cast<std::int64_t>(page.accounts.size()) + page.omitted; }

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

bool is_suspiciously_empty(const Paging& paging, const Answer& page) {
  if (entries_of(page) > 0 || page.next) return false;
  return paging.list.length == 0 ? paging.stated > 0 : 5 * paging.list.length < 4 * paging.stated;
}

void turn_page(Paging& paging, const Answer& page) {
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
}

}  // namespace saunter
