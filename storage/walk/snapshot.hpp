#pragma once

#include <filesystem>

#include "storage/sqlite/database.hpp"

namespace saunter {

// Throws UsageError if `copy` exists, unless `replace` is set and it is an earlier snapshot of this crawl, and holds
// the only copy of nothing.
void check_snapshot_target(const SQLite::Database& source, const std::filesystem::path& copy, bool replace);
// Fills an empty file with a consistent, standalone copy, and returns that.
SQLite::Database copy_crawl(const SQLite::Database& source, const std::filesystem::path& copy);

}  // namespace saunter
