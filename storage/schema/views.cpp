#include "storage/schema/views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sampling/walks/trace.hpp"
#include "storage/findings/frames.hpp"
#include "storage/findings/packed_weights.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

std::string case_of_names(std::string_view number, std::span<const std::string_view> names) {
  std::string sql = fmt::format("CASE {}", number);
  for (std::size_t i = 0; i < names.size(); ++i) sql += fmt::format(" WHEN {} THEN '{}'", i, names[i]);
  return sql + " END";
}

std::string time_column(std::string_view name) {
  return fmt::format("strftime('%Y-%m-%dT%H:%M:%SZ', a.{0}, 'unixepoch') AS {0}", name);
}

std::string attribute_columns(const CrawlRecord& record) {
  return time_column("created_at") + ", a.posts AS posts, a.verified AS verified, a.protected AS protected" +
         field_columns_sql(record);
}

std::string account_columns_sql(const CrawlRecord& record) {
  const auto public_states = std::span{account_state_names}.first(static_cast<std::size_t>(AccountState::outside));
  return fmt::format(
      "a.id AS account_id, a.handle AS handle, a.followers AS followers, a.following AS following, {} AS state, {}, {}",
      case_of_names(state_number_sql(record), public_states), time_column("fetched_at"), attribute_columns(record));
}

std::string visits_view(const CrawlRecord& record) {
  return fmt::format(R"sql(
SELECT (b.first + v.key) % {0} AS walker, (b.first + v.key) / {0} AS step,
       CAST(CASE WHEN {1} THEN a.id ELSE 'anonymous-' || a.key END AS TEXT) AS account_id, {2} AS move
FROM visit_block b, json_each(b.visits) v, account a WHERE a.key = v.value >> 3)sql",
                     record.plan.walkers, is_public_sql(), case_of_names("v.value & 7", move_names));
}

// Removing repeats with one UNION would sort every follow before it gave the first. So each list drops its own
// repeats, and only follows with a list at both ends are looked up. The casts keep the planner from starting at
// the far end, which would take a pass over all lists for each id.
std::string edges_view() {
  const auto entries = [](Direction direction) {
    return fmt::format(R"sql(
FROM list l, account own, json_each((
  SELECT json_group_array(DISTINCT m.value) FROM page p, json_each(p.members) m
  WHERE p.account = l.account AND p.direction = l.direction)) e, account other
WHERE l.direction = {} AND own.key = l.account AND other.key = e.value AND other.key <> own.key AND {} AND {})sql",
                       static_cast<int>(direction), is_public_sql("own"), is_public_sql("other"));
  };
  return fmt::format(R"sql(
SELECT CAST(other.id AS TEXT) AS source_id, own.id AS target_id {}
UNION ALL
SELECT own.id, CAST(other.id AS TEXT) {}
  AND (NOT EXISTS (SELECT 1 FROM list WHERE account = e.value AND direction = 0) OR l.account << 32 | e.value NOT IN (
    SELECT m.value << 32 | p.account FROM page p, json_each(p.members) m
    WHERE p.direction = 0 AND EXISTS (SELECT 1 FROM list WHERE account = m.value AND direction = 1))))sql",
                     entries(Direction::followers), entries(Direction::following));
}

constexpr std::string_view visited_keys = "SELECT DISTINCT v.value >> 3 FROM visit_block b, json_each(b.visits) v";

std::string subgraph_edges_view() {
  return fmt::format(R"sql(
WITH visited AS ({}), follow(source, target) AS (
  SELECT DISTINCT CASE p.direction WHEN 0 THEN m.value ELSE p.account END,
                  CASE p.direction WHEN 0 THEN p.account ELSE m.value END
  FROM page p, json_each(p.members) m WHERE p.account IN visited AND m.value IN visited AND m.value <> p.account)
SELECT s.id AS source_id, t.id AS target_id FROM follow, account s, account t
WHERE s.key = source AND t.key = target AND {} AND {})sql",
                     visited_keys, is_public_sql("s"), is_public_sql("t"));
}

}  // namespace

std::string quoted_name(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string is_public_sql(std::string_view account) {
  // The unary plus keeps the planner from reading the table through its index of ids.
  return fmt::format("+{0}.id IS NOT NULL AND {0}.state < {1} AND coalesce({0}.refusal, 0) < {1}", account,
                     static_cast<int>(AccountState::outside));
}

std::string state_number_sql(const CrawlRecord& record) {
  return fmt::format(
      "CASE WHEN a.state THEN a.state WHEN a.refusal THEN a.refusal WHEN a.followers + a.following > {} THEN {} "
      "ELSE 0 END",
      record.plan.max_degree, static_cast<int>(AccountState::too_large));
}

bool is_number_field(std::string_view name) {
  static constexpr std::array numbers{"bot",           "discoverable",   "indexable",   "site_admin",
                                      "starred_repos", "mutual_follows", "g_attribute", "p_attribute"};
  return std::ranges::count(numbers, name) > 0;
}

std::string field_columns_sql(const CrawlRecord& record) {
  std::string sql;
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    sql += fmt::format(", CAST(json_extract(a.fields, '$[{}]') AS {}) AS {}", i,
                       is_number_field(record.fields[i]) ? "INTEGER" : "TEXT", quoted_name(record.fields[i]));
  }
  return sql;
}

std::string sample_columns_sql(const CrawlRecord& record, std::string_view weight) {
  return fmt::format(
      "a.id AS account_id, a.handle AS handle, {} AS weight, {} = 0 AS visitable, a.followers AS followers, "
      "a.following AS following, {}",
      weight, state_number_sql(record), attribute_columns(record));
}

std::vector<std::string> label_names(const SQLite::Database& db) {
  return Sql{db, "SELECT name FROM label_column ORDER BY place"}.all<std::string>();
}

std::string label_columns_sql(const SQLite::Database& db) {
  std::string sql;
  Sql{db, "SELECT place, name FROM label_column ORDER BY place"}.each_row([&](const Sql& row) {
    sql += fmt::format(", (SELECT value FROM label WHERE account = a.key AND place = {}) COLLATE NOCASE AS {}",
                       row.whole(0), quoted_name(row.text(1)));
  });
  return sql;
}

void create_views(SQLite::Database& db) {
  const CrawlRecord record = read_crawl_record(db).value();
  const auto create = [&](std::string_view name, std::string_view query) {
    db.exec(fmt::format("DROP VIEW IF EXISTS {0}; CREATE VIEW {0} AS {1}", name, query));
  };
  const std::string accounts =
      fmt::format("SELECT {} FROM account a WHERE {}", account_columns_sql(record), is_public_sql());
  const std::string weighted = "weighted w, account a WHERE a.key = w.account AND " + is_public_sql();

  create("accounts", accounts);
  create("sample", fmt::format("SELECT {} FROM {}", sample_columns_sql(record, "w.weight"), weighted));
  create("replicate_weights",
         fmt::format("SELECT replicate, a.id AS account_id, {} * scale AS weight FROM replicate, {}",
                     unpack_weight_sql(), weighted));
  create("labels", frame_sql(db, record, Frame::labels));
  create("visits", visits_view(record));
  create("edges", edges_view());
  create("subgraph_nodes", fmt::format("{} AND a.key IN ({})", accounts, visited_keys));
  create("subgraph_edges", subgraph_edges_view());
  create("costs",
         "SELECT phase, endpoint, queries, cache_hits, requests, records, micros / 1e6 AS money FROM spending");
}

}  // namespace saunter
