#pragma once

#include <filesystem>

namespace saunter {

// Writes a consistent copy as one standalone file, with weights that cover its whole walk. Throws UsageError if `copy`
// exists, unless `replace` is set and it is an earlier snapshot of this crawl, with no labels of its own.
void write_snapshot(const std::filesystem::path& database, const std::filesystem::path& copy, bool replace);

}  // namespace saunter
