#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sampling/graph/account.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

struct AccountToForget {
  bool by_handle = false;
  std::string text;  // an id, or a handle in lower case
};

struct Forgotten {
  std::int64_t erased = 0;
  std::int64_t not_stored = 0;  // ids that had no row of their own; they never will
};

struct AccountsFound {
  std::map<std::string, std::optional<AccountKey>, std::less<>> by_id;
  std::map<std::string, std::vector<std::string>, std::less<>> ids_by_handle;
  std::set<std::uint64_t> marks;  // of the accounts that are anonymous already
};

AccountsFound find_accounts(const SQLite::Database& db, std::span<const AccountToForget> accounts);
// Migrates the database, erases the accounts and empties the findings. Hold the crawl's lock.
Forgotten erase_accounts(SQLite::Database& db, const AccountsFound& found);
// Rewrites the file, so that no free page or log keeps a trace. Throws NeedsPerson if it cannot.
void wipe_free_space(SQLite::Database& db, const std::filesystem::path& database);

// How often `erase_accounts` has run. What was read before it must not be written after it.
std::int64_t count_erasures(const SQLite::Database& db);
bool is_erased(const SQLite::Database& db, const std::string& id);

}  // namespace saunter
