#pragma once

#include "sampling/walks/trace.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

// Adds the records of the balanced walk's tours and of the survey, and the cache of the register.
void migrate_to_third_format(SQLite::Database& db);

// Format 2 has no such record, so this works it out from the visits. Empty for any other walk.
TourRecord tours_of_second_format(const SQLite::Database& db, const Trace& trace);

}  // namespace saunter
