#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <span>

namespace saunter {

inline constexpr int application_id = 0x53415554;  // "SAUT"
inline constexpr std::size_t oldest_format = 2;

// Takes a database from one format version to the next.
using Migration = void (*)(SQLite::Database&);

// The first leads on from the oldest format. A released entry never changes.
std::span<const Migration> migrations();

// 0 for an empty file.
std::size_t format_of(const SQLite::Database& db);

// Runs the migrations that the database lacks: all of them, or none. Unless the file is empty, hold the crawl's lock.
void migrate(SQLite::Database& db, std::span<const Migration> steps);

// Users' queries need an index on ids, but keeping it up to date would cost a crawl more than all else.
void index_ids(SQLite::Database& db);
void drop_id_index(SQLite::Database& db);

}  // namespace saunter
