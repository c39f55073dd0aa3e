#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace saunter {

struct AccountToForget {
  bool by_handle = false;
  std::string text;  // an id, or a handle in lower case
};

struct Forgotten {
  std::int64_t erased = 0;
  std::int64_t not_stored = 0;  // ids that had no row of their own; they never will
};

// Erases the accounts, weighs the walk anew, and rewrites the file so that no free page or log keeps a trace. Throws
// UsageError, with nothing changed, if the crawl is running or a handle names no one account.
Forgotten forget_accounts(const std::filesystem::path& database, std::span<const AccountToForget> accounts);

}  // namespace saunter
