#include "daemon/fetch/jobs/paging.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace saunter {
namespace {

constexpr std::int64_t habitual_empty_endings = 2;
constexpr std::int64_t entries_for_a_start = 25;
// A list this short that is longer than its count shows that a count of 0 cannot be trusted either.
constexpr std::int64_t small_count = 10;

// A count that is far above its list may just be stale. A cap shows in a round length.
AccountState state_of_whole_list(const Paging& paging, const Traits& traits) {
  const std::int64_t length = paging.list.length;
  if (paging.stated - length <= 50 || 10 * length >= 7 * paging.stated) return AccountState::ok;
  if (length == 0 && traits.hides_lists_silently) return AccountState::hidden_lists;
  return traits.caps_lists || length % 50 == 0 ? AccountState::truncated : AccountState::ok;
}

// Entries that are left out have no names, so their page's cursor stands for them.
std::vector<std::size_t> contents_of(const Page& page) {
  std::vector<std::size_t> contents;
  if (!page.next) return contents;
  contents.reserve(page.accounts.size() + 1);
  for (const AccountRecord& entry : page.accounts) contents.push_back(std::hash<std::string>{}(entry.id));
  if (page.omitted > 0) contents.push_back(std::hash<std::string>{}(*page.next));
  return contents;
}

// Entries far beyond the count are no progress either.
std::int64_t stagnation_after(const Paging& paging, const Page& page) {
  const bool has_news =
      std::ranges::any_of(contents_of(page), [&](std::size_t entry) { return !paging.seen.contains(entry); });
  return has_news && paging.list.length <= 4 * paging.stated + 10'000 ? 0 : paging.stagnation + 1 + entries_of(page);
}

// Pages of deleted accounts come back empty, so a list that lacks many may have more of those.
bool gets_nowhere(const Paging& paging, const Page& page) {
  return page.next && stagnation_after(paging, page) >
                          4 + std::clamp<std::int64_t>((paging.stated - paging.list.length) / 20, 0, 46);
}

Surprise surprise_at_length(std::int64_t length, std::int64_t stated) {
  if (length >= stated) return {.proves = length, .needs = length + 1, .gist = length};
  if (2 * length >= stated) return {Surprise::Level::slight, 1, length + 1, length};
  return {Surprise::Level::gross, 0, length + 1, length};
}

}  // namespace

std::int64_t fitted_page_size(const Paging& paging) {
  if (paging.first_page_only) return entries_for_a_start;
  const std::int64_t expected = paging.stated - paging.list.length;
  // With room to spare, since a page that is exactly full is often followed by an empty one.
  return expected >= 0 ? expected + paging.stated / 8 + 5 : paging.list.length;
}

Surprise surprise_at_page(const Paging& paging, const Page& page, const FetchState& state) {
  const std::int64_t length = paging.list.length + entries_of(page);
  Surprise surprise = surprise_at_length(length, paging.stated);
  const bool lacks_counts =
      state.traits().costs.lists_carry_counts && !page.accounts.empty() && has_blank_counts(page.accounts);
  if (lacks_counts || gets_nowhere(paging, page)) return {Surprise::Level::gross, 0, surprise.needs, -100 - length};
  if (entries_of(page) == 0) surprise.proves = 0;
  if (page.next) return surprise.level == Surprise::Level::none ? surprise : Surprise{};
  // Some servers end every list with an empty page. Elsewhere that is how throttling begins.
  if (entries_of(page) == 0 && length > 0 && state.empty_endings <= habitual_empty_endings)
    surprise.level = Surprise::Level::gross;
  return surprise;
}

Surprise surprise_at_whole_lists(const Profiles& found) {
  const Counts counts = found.accounts.at(0).counts.value();
  const Surprise followers = surprise_at_length(std::ssize(found.followers), counts.followers);
  const Surprise following = surprise_at_length(std::ssize(found.following), counts.following);
  const auto level = std::max(followers.level, following.level);
  return {level, level == Surprise::Level::gross ? 0 : 1, 1, (followers.gist + 1) << 32 | following.gist};
}

void store_page(FetchState& state, Paging& paging, Page page, WallTime now) {
  ResponseCache& cache = state.cache;
  ListState& list = paging.list;
  if (gets_nowhere(paging, page)) list.outcome = AccountState::incomplete;
  paging.stagnation = stagnation_after(paging, page);
  for (const std::size_t entry : contents_of(page)) paging.seen.insert(entry);
  list.length += entries_of(page);
  list.cursor = page.next.value_or("");
  if (!page.next) list.outcome = state_of_whole_list(paging, state.traits());
  if (!page.next && list.length > 0) state.empty_endings += entries_of(page) == 0 ? 1 : -1;
  std::erase_if(page.accounts, [](const AccountRecord& entry) { return entry.id.empty(); });
  cache.put_page(paging.owner, paging.direction, cache.put_accounts(std::move(page.accounts), now));
  cache.put_list(paging.owner, paging.direction, list);
  if (paging.stated < small_count && list.length > paging.stated) cache.note_that_counts_trail();
}

void store_whole_lists(FetchState& state, AccountKey owner, const Counts& counts, Profiles& found, WallTime now) {
  if (state.cache.list(owner, Direction::followers)) return;
  Paging followers{owner, Direction::followers, counts.followers};
  Paging following{owner, Direction::following, counts.following};
  store_page(state, followers, {std::move(found.followers)}, now);
  store_page(state, following, {std::move(found.following)}, now);
}

}  // namespace saunter
