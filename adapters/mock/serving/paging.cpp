#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "adapters/mock/serving/api_server.hpp"
#include "base/random.hpp"

namespace saunter::simulated {
namespace {

// Marks a position whose empty page has been served, so that its cursor differs from the one before.
constexpr std::uint64_t after_empty_page = 1U << 30;

std::uint64_t list_number(const PageRequest& list) {
  return 2 * index_of(list.owner) + static_cast<std::size_t>(list.direction);
}

std::string cursor_text(const PageRequest& list, std::uint64_t position, std::uint64_t issued) {
  return fmt::format("{:08x}{:011x}{:05x}", position, issued, Rng{list_number(list), position, issued}.below(1U << 20));
}

}  // namespace

Page ApiServer::cut_page(const PageRequest& asked) {
  const std::uint64_t owner_id = roster_.graph().id(asked.owner);
  if (settings_.failing_lists.contains(owner_id)) exchange_.names_failing_account = true;
  if (settings_.empty_spell.covers(elapsed()) || roster_.lie() == Lie::empty_lists) return {};

  const auto list = roster_.list(asked.owner, asked.direction, asked.left_out);
  const double shown = static_cast<double>(list.size()) * settings_.list_share;
  const auto kept = roster_.lie() == Lie::short_lists ? list.size() / 4 : static_cast<std::size_t>(std::lround(shown));
  const auto length = std::min(kept, static_cast<std::size_t>(settings_.list_cap.value_or(asked.cap)));
  if (asked.position >= 2 * after_empty_page) return {.list_length = length};
  exchange_.pages.push_back(list_number(asked) << 31 | asked.position);
  const std::size_t start = std::min(length, asked.always_full ? asked.position : asked.position % after_empty_page);
  std::size_t size = std::min(asked.limit, length - start);

  if (!asked.always_full && size > 0) {
    // Seeded by the offset, so that a list comes in the same pages whenever it is read.
    Rng rng{settings_.seed, list_number(asked), start};
    if (rng.unit() < settings_.empty_pages && asked.position < after_empty_page) {
      return {{}, start + after_empty_page, length};
    }
    if (rng.unit() < settings_.short_pages) size = 1 + rng.below(size - 1);
  }
  Page page{list.subspan(start, size), std::nullopt, length};
  if (start + size < length) page.next = start + size;
  if (asked.position > 0 && settings_.repeating_cursor.contains(owner_id)) page.next = asked.position;
  return page;
}

Page ApiServer::cut_numbered_page(PageRequest asked, std::uint64_t number) {
  asked.always_full = true;
  asked.position = (std::clamp<std::uint64_t>(number, 1, unlimited) - 1) * asked.limit;
  return cut_page(asked);
}

bool ApiServer::follows(AccountKey source, AccountKey target) {
  const auto list = roster_.list(source, Direction::following, gone);
  return std::ranges::find(list, target) != list.end();
}

std::string ApiServer::cursor_for(const PageRequest& list, std::uint64_t position) const {
  const bool dated = settings_.cursor_lifetime && !settings_.repeating_cursor.contains(roster_.graph().id(list.owner));
  return cursor_text(list, position, dated ? static_cast<std::uint64_t>(now().time_since_epoch().count()) : 0);
}

std::optional<std::uint64_t> ApiServer::read_cursor(const PageRequest& list, std::string_view cursor,
                                                    bool expires) const {
  if (cursor.size() != 24) return std::nullopt;
  std::uint64_t position = 0, issued = 0;
  std::from_chars(&cursor[0], &cursor[8], position, 16);
  std::from_chars(&cursor[8], &cursor[19], issued, 16);
  if (cursor != cursor_text(list, position, issued)) return std::nullopt;
  const Duration age = now() - WallTime{Duration{issued}};
  if (expires && issued != 0 && age >= settings_.cursor_lifetime.value_or(Duration::max())) return std::nullopt;
  return position;
}

}  // namespace saunter::simulated
