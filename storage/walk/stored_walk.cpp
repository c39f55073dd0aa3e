#include "storage/walk/stored_walk.hpp"

#include "storage/cache/cached_graph.hpp"
#include "storage/sqlite/packed_numbers.hpp"

namespace saunter {
namespace {

constexpr std::uint64_t move_kinds = 8;
constexpr std::size_t visits_in_a_block = 4096;

}  // namespace

Trace read_trace(const SQLite::Database& db, std::uint32_t walkers) {
  Trace trace{.walkers = walkers};
  trace.visits.reserve(count_visits(db));
  Sql(db, "SELECT visits, refusals FROM visit_block ORDER BY first").each_row([&](const Sql& row) {
    const std::size_t first = trace.visits.size();
    each_packed_number(row.text(0), [&](std::uint64_t visit) {
      trace.visits.push_back({key_at(visit / move_kinds), static_cast<Move>(visit % move_kinds)});
    });
    std::optional<std::uint64_t> place;
    each_packed_number(row.text(1), [&](std::uint64_t number) {
      if (place) trace.visits.at(first + *place).refused = key_at(number);
      place = place ? std::nullopt : std::optional{number};
    });
  });
  return trace;
}

std::size_t count_visits(const SQLite::Database& db) {
  std::size_t count = 0;
  Sql(db, "SELECT first + json_array_length(visits) FROM visit_block ORDER BY first DESC LIMIT 1")
      .each_row([&](const Sql& row) { count = row.whole<std::size_t>(0); });
  return count;
}

void append_visits(SQLite::Database& db, std::span<const Visit> visits) {
  const std::size_t stored = count_visits(db);
  Sql insert(db, "INSERT INTO visit_block VALUES (?, ?, ?)");
  for (std::size_t first = 0; first < visits.size(); first += visits_in_a_block) {
    PackedNumbers moves;
    PackedNumbers refusals;
    for (std::size_t place = 0; place < std::min(visits_in_a_block, visits.size() - first); ++place) {
      const Visit& visit = visits[first + place];
      moves.add(index_of(visit.account) * move_kinds + static_cast<std::uint64_t>(visit.move));
      if (visit.refused == no_account) continue;
      refusals.add(place);
      refusals.add(index_of(visit.refused));
    }
    insert.with(stored + first, moves.text(), refusals.text()).run();
  }
}

std::unique_ptr<GraphView> open_stored_graph(const SQLite::Database& db, std::uint32_t max_degree) {
  auto graph = std::make_unique<CachedGraph>(db, max_degree);
  graph->load_profiles(db);
  return graph;
}

}  // namespace saunter
