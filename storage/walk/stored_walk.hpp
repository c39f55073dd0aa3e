#pragma once

#include <functional>
#include <memory>

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/trace.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

// Call both within one transaction, since a daemon may be writing.
Trace read_trace(const SQLite::Database& db, std::uint32_t walkers);
// The cached network, read-only: what it lacks stays "not yet". The database must outlive it.
std::unique_ptr<GraphView> open_stored_graph(const SQLite::Database& db, std::uint32_t max_degree);

std::size_t count_visits(const SQLite::Database& db);
void each_visit(const SQLite::Database& db, const std::function<void(AccountKey)>& take);
// Stores a further part of the walk.
void append_trace(SQLite::Database& db, const Trace& part);
void append_tours(SQLite::Database& db, const TourRecord& tours, std::size_t first_visit);

}  // namespace saunter
