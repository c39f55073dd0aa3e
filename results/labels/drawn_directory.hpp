#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "storage/erasure/erasure.hpp"

namespace saunter {

struct DrawnAccount {
  AccountKey key;
  std::int64_t place = 0;
};

// Finds the drawn account that a row of a sheet is about.
class DrawnDirectory {
 public:
  struct Finding {
    std::optional<DrawnAccount> account;
    std::string fault;  // neither is set for an account that has been erased since
  };

  explicit DrawnDirectory(const SQLite::Database& db);
  Finding find(std::string_view id, std::string_view handle) const;

 private:
  AnonymousIds erased_;
  std::map<std::string, DrawnAccount, std::less<>> by_id_;
  std::multimap<std::string, DrawnAccount, std::less<>> by_handle_;
};

}  // namespace saunter
