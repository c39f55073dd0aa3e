#pragma once

#include <filesystem>
#include <optional>

#include "sampling/weigh.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

struct Refreshed {
  std::optional<Estimate> mean_followers;
};

// Weighs the stored walk, and replaces `sample`, `replicate_weights` and `estimates` in one transaction. Safe beside a
// running daemon, which waits while it writes.
Refreshed refresh_findings(const std::filesystem::path& database);

// Empties those tables, until the next refresh, and drops the labels of accounts that have been erased.
void clear_findings(SQLite::Database& db);

}  // namespace saunter
