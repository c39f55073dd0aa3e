#include "storage/findings/crawl_facts.hpp"

#include <fmt/core.h>

#include "storage/schema/schema.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {

std::size_t count_accounts(const SQLite::Database& db) {
  return Sql{db, "SELECT max(key) + 1 FROM account"}.one<std::size_t>().value();
}

std::vector<std::uint32_t> read_follower_counts(const SQLite::Database& db) {
  return Sql{db, "SELECT followers FROM account ORDER BY key"}.all<std::uint32_t>();
}

void each_weighted_profile(const CrawlReader& crawl, const WeightedRows& rows,
                           const std::function<void(const StatedProfile&, const RowWeight&)>& take) {
  Sql row{crawl.db, fmt::format("SELECT key, followers, following, {} <> 0, created_at, posts, verified, protected{} "
                                "FROM account a ORDER BY key",
                                state_number_sql(crawl.record), field_columns_sql(crawl.record))};
  using Number = std::optional<double>;
  std::vector<std::optional<std::string_view>> fields(crawl.record.fields.size());
  for (std::size_t next = 0; next < rows.size() && row.next();) {
    if (row.whole<AccountKey>(0) != rows.accounts[next]) continue;
    auto profile = row.as<StatedProfile, double, double, bool, std::optional<WallTime>, Number, Number, Number>(1);
    for (int column = 8; auto& field : fields) field = row.get<std::optional<std::string_view>>(column++);
    profile.fields = fields;
    take(profile, rows[next++]);
  }
}

std::vector<ClosedAccounts> read_closed_accounts(const CrawlReader& crawl) {
  Sql states{crawl.db, fmt::format("SELECT {0}, count(*), sum((SELECT weight FROM weighted WHERE account = a.key)) "
                                   "FROM account a WHERE {0} <> 0 GROUP BY 1",
                                   state_number_sql(crawl.record))};
  return states.all<ClosedAccounts, AccountState, std::int64_t, double>();
}

ProbedAccounts count_probed_accounts(const SQLite::Database& db) {
  Sql counts{db,
             "SELECT sum(followers + following >= 0), sum(followers + following = 0) FROM account "
             "WHERE key IN (SELECT account FROM probe)"};
  return counts.one<ProbedAccounts, std::int64_t, std::int64_t>().value();
}

std::vector<NamedSeed> read_seeds(const SQLite::Database& db) {
  Sql names{
      db,
      "SELECT account, coalesce('@' || nullif(handle, ''), id, '(erased)') FROM seed JOIN account ON key = account "
      "GROUP BY account ORDER BY min(place)"};
  return names.all<NamedSeed, AccountKey, std::string>();
}

std::optional<EarlierCrawls> read_earlier_crawls(const SQLite::Database& db) {
  if (!read_meta(db, "reused")) return std::nullopt;
  if (format_of(db) == 2) return EarlierCrawls{};
  using Time = std::optional<WallTime>;
  return Sql{db, "SELECT min(began_at), max(ended_at), sum(requests), sum(micros) FROM earlier_crawl"}
      .one<EarlierCrawls, Time, Time, std::int64_t, std::int64_t>();
}

std::vector<SpendingRow> read_spending_rows(const SQLite::Database& db) {
  Sql rows{db,
           "SELECT phase, endpoint, queries, cache_hits, requests, records, micros FROM spending "
           "ORDER BY instr('check pilot seeds reach mhrw walk survey', phase), endpoint"};
  std::vector<SpendingRow> all;
  while (rows.next()) {
    const Spending spent{rows.whole(2), rows.whole(3), rows.whole(4), rows.whole(5), Money{rows.whole(6)}};
    all.push_back({rows.get<std::string>(0), rows.get<std::string>(1), spent});
  }
  return all;
}

std::vector<DaemonRun> read_runs(const SQLite::Database& db) {
  Sql runs{db, "SELECT started_at, last_seen_at, version FROM run ORDER BY rowid"};
  return runs.all<DaemonRun, WallTime, WallTime, std::string>();
}

}  // namespace saunter
