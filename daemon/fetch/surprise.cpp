#include "daemon/fetch/surprise.hpp"

#include <algorithm>

namespace saunter {
namespace {

constexpr std::int64_t many_accounts = 10;

}  // namespace

bool has_blank_counts(std::span<const AccountRecord> records) {
  const auto all_lack = [&](std::uint32_t Counts::* which) {
    return std::ranges::none_of(records,
                                [&](const auto& record) { return record.counts && *record.counts.*which > 0; });
  };
  const auto active = std::ranges::count_if(records, has_follows);
  return active == 0 || (active >= many_accounts && (all_lack(&Counts::followers) || all_lack(&Counts::following)));
}

Surprise surprise_at(std::span<const AccountRecord> records, Surprise::Level if_blank, bool with_counts) {
  std::int64_t found = 0, gist = 0;
  for (const AccountRecord& record : records) {
    found += has_follows(record) || (!with_counts && record.state == AccountState::ok) ? 1 : 0;
    gist += static_cast<std::int64_t>(record.state) + (has_follows(record) ? 16 : 0);
  }
  if (with_counts ? has_blank_counts(records) : found == 0) return {.level = if_blank, .gist = gist};
  if (found == std::ssize(records)) return {.proves = found, .gist = gist};
  return {Surprise::Level::slight, 1, std::min(found, many_accounts) + 1, gist, if_blank == Surprise::Level::blank};
}

}  // namespace saunter
