#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "adapters/question.hpp"
#include "adapters/reading.hpp"

namespace saunter {

// Gitea gives a list only by login, which can pass to someone else, and the list does not name its owner. Looking every
// owner up would cost half as much again, so this says when there is cause to.
class GiteaLogins {
 public:
  const std::string& login_of(const Subject& account) const;
  // `list` is the one that showed them, if any did.
  void note(std::span<const AccountRecord> users, const ListPage* list, WallTime now);
  // Whether the login was lately seen with this id, and the list is as long as its count and has any known follow.
  bool fits_owner(const std::string& login, const ListPage& asked, const Page& page, std::optional<std::uint64_t> total,
                  WallTime now) const;
  // The owner has been looked up by id.
  void confirm(const AccountRecord& owner, bool kept_login, WallTime now);

 private:
  struct Sighting {
    std::string login;
    WallTime at;
    int changes_before = 0;
    std::string finder;  // the id on whose list it stood
    Direction direction = Direction::followers;
  };

  boost::unordered_flat_map<std::string, Sighting> seen_;  // by id
  int false_alarms_ = 0;
  int changes_ = 0;  // of any login
};

}  // namespace saunter
