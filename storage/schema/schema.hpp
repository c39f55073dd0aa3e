#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <span>

namespace saunter {

inline constexpr int application_id = 0x53415554;  // "SAUT"

// Takes a database from one format version to the next.
using Migration = void (*)(SQLite::Database&);

// Entry i leads from version i to version i + 1, and version 0 is an empty file. A released entry never changes.
std::span<const Migration> migrations();

// Runs the migrations that the database lacks: all of them, or none.
void migrate(SQLite::Database& db, std::span<const Migration> steps);

// Users' queries need an index on ids, but keeping it up to date would cost a crawl more than all else.
void index_ids(SQLite::Database& db);
void drop_id_index(SQLite::Database& db);

}  // namespace saunter
