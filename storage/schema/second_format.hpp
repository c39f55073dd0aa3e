#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

namespace saunter {

// Adds the table `shelf`, and rewrites the checkpoint of a USDE walk for it.
void migrate_to_second_format(SQLite::Database& db);

}  // namespace saunter
