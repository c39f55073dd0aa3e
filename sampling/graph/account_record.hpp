#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"
#include "sampling/graph/account.hpp"

namespace saunter {

struct Counts {
  std::uint32_t followers = 0;
  std::uint32_t following = 0;
};

// What a reply says of one account. All text is valid UTF-8.
struct AccountRecord {
  std::string id;  // empty only for a handle or position that names nobody
  std::string handle;
  AccountState state = AccountState::ok;
  std::optional<Counts> counts;
  std::optional<WallTime> created_at;
  std::optional<std::int64_t> posts;
  std::optional<bool> verified;
  std::optional<bool> is_protected;
  std::vector<std::optional<std::string>> fields;  // empty, or one for each of `AdapterSettings::fields`
};

}  // namespace saunter
