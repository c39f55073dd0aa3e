#include "tests/results/stored_crawl.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "sampling/walks/memory_crawl.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/packed_numbers.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

std::filesystem::path new_test_folder() {
  std::string name = (std::filesystem::temp_directory_path() / "saunter-results-XXXXXX").string();
  return ::mkdtemp(name.data());
}

}  // namespace

StoredCrawl::StoredCrawl(const Plan& plan)
    : folder(new_test_folder()), file(folder / "crawl.db"), db(open_database(file, Access::create)), plan_(plan) {
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
  WriteTransaction transaction{db};
  write_crawl_record(db, {.api = "mock", .fields = {"description"}, .plan = plan});
  create_views(db);
  transaction.commit();
}

StoredCrawl::~StoredCrawl() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

void StoredCrawl::walk(const Graph& graph, std::int64_t steps) {
  const ServedGraph served{graph};
  MemoryGraph view{served, {.costs = {.lists_carry_counts = true}, .random_seed = plan_.random_seed}};
  const Trace trace = crawl_in_memory(plan_, {}, view, {.steps = steps}).trace;

  WriteTransaction transaction{db};
  Sql account{db,
              "INSERT INTO account(key, id, handle, followers, following, state, fields) "
              "VALUES (?1, 'id' || ?1 || '.', 'handle' || ?1 || '.', ?2, ?3, 0, '[\"about' || ?1 || '.\"]')"};
  for (std::size_t key = 0; key < graph.size(); ++key) {
    account.with(key, graph.stated(key_at(key), Direction::followers), graph.stated(key_at(key), Direction::following))
        .run();
  }
  Sql list{db, "INSERT INTO list VALUES (?, ?, 0, 0, NULL, 0)"};
  Sql page{db, "INSERT INTO page VALUES (?, ?, ?)"};
  std::vector<bool> stored(graph.size());
  for (const Visit& visit : trace.visits) {
    if (stored[index_of(visit.account)]) continue;
    stored[index_of(visit.account)] = true;
    for (const Direction direction : {Direction::followers, Direction::following}) {
      PackedNumbers members;
      for (const AccountKey member : graph.list(visit.account, direction)) members.add(index_of(member));
      list.with(visit.account, direction).run();
      page.with(visit.account, direction, members.text()).run();
    }
  }
  append_trace(db, trace);
  transaction.commit();
}

std::vector<std::string> StoredCrawl::rows(const std::string& query) const {
  std::vector<std::string> found;
  SQLite::Statement row{db, query};
  while (row.executeStep()) {
    std::string& text = found.emplace_back(row.getColumn(0).getString());
    for (int i = 1; i < row.getColumnCount(); ++i) text += "|" + row.getColumn(i).getString();
  }
  return found;
}

double StoredCrawl::number(const std::string& query) const {
  SQLite::Statement row{db, query};
  row.executeStep();
  return row.getColumn(0).getDouble();
}

std::string StoredCrawl::bytes_of(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream{folder / name, std::ios::binary}.rdbuf();
  return bytes.str();
}

LabelSheet StoredCrawl::drawn_sheet(DrawRequest request, const std::string& label) const {
  request.profile_link = [](const CrawlRecord&, const std::string& id, const std::string&) { return "link/" + id; };
  std::filesystem::remove(folder / "sheet.csv");
  OutputFile out{folder / "sheet.csv", file};
  draw_accounts(file, request, out);
  LabelSheet sheet{.name = "sheet.csv", .headings = {"mine"}};
  Sql{db, fmt::format("SELECT id, handle, {} FROM drawn JOIN account ON key = account ORDER BY place", label)}.each_row(
      [&](const Sql& row) {
        sheet.add_row(sheet.lines.size() + 2, row.text(0), row.text(1), std::array{row.get<std::string>(2)});
      });
  return sheet;
}

}  // namespace saunter
