#pragma once

#include <functional>

#include "sampling/walks/archive.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

using Archivable = std::function<void(Archive&)>;

// Replaces the checkpoint, a part at a time, and returns its size in bytes. Call it within a transaction.
std::size_t write_checkpoint(SQLite::Database& db, const Archivable& state);
// Returns the checkpoint's size, or 0 without calling `state` if there is none.
std::size_t read_checkpoint(const SQLite::Database& db, const Archivable& state);

}  // namespace saunter
