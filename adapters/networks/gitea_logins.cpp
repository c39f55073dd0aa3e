#include "adapters/networks/gitea_logins.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

namespace saunter {
namespace {

constexpr Duration sighting_lifetime = std::chrono::hours{1};
// They show that this server's counts include users whom its lists leave out.
constexpr int false_alarms_for_leeway = 3;

}  // namespace

const std::string& GiteaLogins::login_of(const Subject& account) const {
  const auto found = seen_.find(account.id);
  return found == seen_.end() ? account.handle : found->second.login;
}

void GiteaLogins::note(std::span<const AccountRecord> users, const ListPage* list, WallTime now) {
  for (const AccountRecord& user : users) {
    Sighting& sighting = seen_[user.id];
    if (!sighting.login.empty() && sighting.login != user.handle) ++changes_;
    sighting.login = user.handle;
    sighting.at = now;
    sighting.changes_before = changes_;
    if (list == nullptr) continue;
    sighting.finder = list->owner.id;
    sighting.direction = list->direction;
  }
}

bool GiteaLogins::fits_owner(const std::string& login, const ListPage& asked, const Page& page,
                             std::optional<std::uint64_t> total, WallTime now) const {
  const auto found = seen_.find(asked.owner.id);
  if (found == seen_.end()) return false;
  const Sighting& sighting = found->second;
  // Once one login has changed, others that were seen before it may have too.
  if (sighting.login != login || sighting.at < now - sighting_lifetime || sighting.changes_before < changes_)
    return false;
  const std::int64_t leeway = false_alarms_ >= false_alarms_for_leeway ? 2 + asked.stated / 4 : 0;
  if (total && std::abs(static_cast<std::int64_t>(*total % INT32_MAX) - asked.stated) > leeway) return false;
  const bool must_show_finder =
      !sighting.finder.empty() && sighting.direction != asked.direction && total == page.accounts.size();
  return !must_show_finder || std::ranges::count(page.accounts, sighting.finder, &AccountRecord::id) > 0;
}

void GiteaLogins::confirm(const AccountRecord& owner, bool kept_login, WallTime now) {
  if (!kept_login) ++changes_;
  const auto found = seen_.find(owner.id);
  if (found != seen_.end() && found->second.changes_before == changes_) ++false_alarms_;
  seen_[owner.id] = {owner.handle, now, changes_};
}

}  // namespace saunter
