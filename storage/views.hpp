#pragma once

#include "storage/database.hpp"

namespace saunter {

// Creates the public tables anew, with a column for each of the crawl's fields. Call it within a transaction.
void create_views(SQLite::Database& db);

}  // namespace saunter
