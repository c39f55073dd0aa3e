#include "storage/walk/stored_walk.hpp"

#include "storage/cache/cached_graph.hpp"
#include "storage/schema/schema.hpp"
#include "storage/schema/third_format.hpp"
#include "storage/sqlite/packed_numbers.hpp"

namespace saunter {
namespace {

constexpr std::uint64_t move_kinds = 8;
constexpr std::size_t visits_in_a_block = 4096;

std::string packed_gaps(std::span<const AccountKey> ascending) {
  PackedNumbers gaps;
  std::size_t last = 0;
  for (const AccountKey account : ascending) gaps.add(index_of(account) - std::exchange(last, index_of(account)));
  return gaps.text();
}

std::vector<AccountKey> unpacked_gaps(std::string_view gaps) {
  std::vector<AccountKey> accounts;
  std::size_t last = 0;
  each_packed_number(gaps, [&](std::uint64_t gap) { accounts.push_back(key_at(last += gap)); });
  return accounts;
}

TourRecord read_tours(const SQLite::Database& db) {
  TourRecord tours;
  Sql(db, "SELECT round, gates, added, read, closed, reopened FROM chart ORDER BY round").each_row([&](const Sql& row) {
    tours.charts.push_back({row.whole<std::uint64_t>(0), row.real(1), unpacked_gaps(row.text(2)),
                            unpacked_gaps(row.text(3)), unpacked_gaps(row.text(4)), unpacked_gaps(row.text(5))});
  });
  Sql(db, "SELECT left_by_gate, entered_by_gate, width, refused_width, visit FROM tour_step ORDER BY visit")
      .each_row([&](const Sql& row) {
        tours.steps.resize(row.whole<std::size_t>(4));
        tours.steps.push_back({row.whole<bool>(0), row.whole<bool>(1), row.real(2), row.real(3)});
      });
  return tours;
}

SurveyRecord read_survey(const SQLite::Database& db) {
  SurveyRecord survey;
  Sql(db, "SELECT first, positions, register_size, visits FROM survey_block ORDER BY rowid")
      .each_row([&](const Sql& row) {
        using Count = std::uint64_t;
        survey.blocks.push_back({row.whole<Count>(0), row.whole<Count>(1), row.whole<Count>(2), row.whole<Count>(3)});
      });
  Sql(db, "SELECT account, chance, visits FROM survey_account ORDER BY rowid").each_row([&](const Sql& row) {
    survey.accounts.push_back({row.whole<AccountKey>(0), row.real(1), row.whole<std::uint64_t>(2)});
  });
  return survey;
}

void append_survey(SQLite::Database& db, const SurveyRecord& survey) {
  Sql block(db, "INSERT INTO survey_block VALUES (?, ?, ?, ?)");
  for (const auto& [first, positions, register_size, visits] : survey.blocks)
    block.with(first, positions, register_size, visits).run();
  Sql insert(db, "INSERT INTO survey_account VALUES (?, ?, ?)");
  for (const auto& [account, chance, visits] : survey.accounts) insert.with(account, chance, visits).run();
}

}  // namespace

Trace read_trace(const SQLite::Database& db, std::uint32_t walkers) {
  Trace trace{.walkers = walkers};
  trace.visits.reserve(count_visits(db));
  Sql(db, "SELECT visits, refusals FROM visit_block ORDER BY first").each_row([&](const Sql& row) {
    const std::size_t first = trace.visits.size();
    each_packed_number(row.text(0), [&](std::uint64_t visit) {
      trace.visits.push_back({key_at(visit / move_kinds), static_cast<Move>(visit % move_kinds)});
    });
    std::optional<std::uint64_t> offset;
    each_packed_number(row.text(1), [&](std::uint64_t number) {
      if (offset) trace.visits.at(first + *offset).refused = key_at(number);
      offset = offset ? std::nullopt : std::optional{number};
    });
  });
  trace.tours = format_of(db) == 2 ? tours_of_second_format(db, trace) : read_tours(db);
  if (format_of(db) == 2) return trace;
  trace.survey = read_survey(db);
  trace.check_draws = Sql(db, "SELECT account FROM check_draw ORDER BY number").all<AccountKey>();
  using Count = std::uint64_t;
  trace.draws = Sql(db, "SELECT * FROM draw_tally").one<DrawTally, Count, Count, Count>().value_or(DrawTally{});
  return trace;
}

void each_visit(const SQLite::Database& db, const std::function<void(AccountKey)>& take) {
  Sql(db, "SELECT visits FROM visit_block ORDER BY first").each_row([&](const Sql& row) {
    each_packed_number(row.text(0), [&](std::uint64_t visit) { take(key_at(visit / move_kinds)); });
  });
}

std::size_t count_visits(const SQLite::Database& db) {
  std::size_t count = 0;
  Sql(db, "SELECT first + json_array_length(visits) FROM visit_block ORDER BY first DESC LIMIT 1")
      .each_row([&](const Sql& row) { count = row.whole<std::size_t>(0); });
  return count;
}

void append_tours(SQLite::Database& db, const TourRecord& tours, std::size_t first_visit) {
  Sql chart(db, "INSERT INTO chart VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [round, gates, added, read, closed, reopened] : tours.charts) {
    chart.with(round, gates, packed_gaps(added), packed_gaps(read), packed_gaps(closed), packed_gaps(reopened)).run();
  }
  Sql insert(db, "INSERT INTO tour_step VALUES (?, ?, ?, ?, ?)");
  for (const TourStep& step : tours.steps) {
    insert.with(first_visit++, step.left_by_gate, step.entered_by_gate, step.width, step.refused_width).run();
  }
}

void append_trace(SQLite::Database& db, const Trace& part) {
  const std::span<const Visit> visits = part.visits;
  const std::size_t stored = count_visits(db);
  append_tours(db, part.tours, stored);
  append_survey(db, part.survey);
  for (std::size_t number = 0; number < part.check_draws.size(); ++number)
    Sql(db, "REPLACE INTO check_draw VALUES (?, ?)").with(number, part.check_draws[number]).run();
  if (const auto [positions, tries, accounts] = part.draws; accounts > 0) {
    Sql(db, "REPLACE INTO draw_tally(rowid, positions, tries, accounts) VALUES (1, ?, ?, ?)")
        .with(positions, tries, accounts)
        .run();
  }
  Sql insert(db, "INSERT INTO visit_block VALUES (?, ?, ?)");
  for (std::size_t first = 0; first < visits.size(); first += visits_in_a_block) {
    PackedNumbers moves;
    PackedNumbers refusals;
    for (std::size_t offset = 0; offset < std::min(visits_in_a_block, visits.size() - first); ++offset) {
      const Visit& visit = visits[first + offset];
      moves.add(index_of(visit.account) * move_kinds + static_cast<std::uint64_t>(visit.move));
      if (visit.refused == no_account) continue;
      refusals.add(offset);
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
