#include "daemon/service/status_views.hpp"

#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>
#include <vector>

#include "results/render/document.hpp"
#include "storage/sqlite/crawl_lock.hpp"
#include "storage/sqlite/write_ahead_log.hpp"

namespace saunter {
namespace {

// The first six are CrawlStatus::State's.
constexpr std::array<std::string_view, 8> condition_names{"working", "waiting", "needs a person", "finished",
                                                          "stopped", "failed",  "stalled",        "dead"};
constexpr Duration longest_silence = std::chrono::minutes{15};

std::string spent_of(std::int64_t spent, std::optional<std::int64_t> limit, std::string_view unit) {
  return limit ? fmt::format("{} of {} {}", count_text(spent), count_text(*limit), unit)
               : fmt::format("{} {}", count_text(spent), unit);
}

std::string spending_text(const Spending& spent, const Budget& budget) {
  std::vector<std::string> parts{spent_of(spent.requests, budget.requests, "requests")};
  if (budget.queries) parts.push_back(spent_of(spent.queries, budget.queries, "queries"));
  if (budget.records) parts.push_back(spent_of(spent.records, budget.records, "records"));
  if (spent.money > Money{}) {
    parts.push_back(money_text(spent.money) + (budget.money ? " of " + money_text(*budget.money) : ""));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

double seconds_of(Duration span) { return std::chrono::duration<double>(span).count(); }

std::string log_text(std::int64_t bytes) {
  constexpr std::int64_t most_when_unread = 64'000'000;
  return fmt::format("{:.1f} MB{}", static_cast<double>(bytes) / 1e6,
                     bytes > most_when_unread ? "; it grows as long as any program keeps a query open" : "");
}

}  // namespace

Sighting with_files_seen(Sighting sighting, const std::filesystem::path& file) {
  sighting.log_bytes = log_bytes(file);
  if (!CrawlLock::is_kept_waiting(file)) return sighting;
  sighting.status.state = CrawlStatus::State::waiting;
  sighting.status.reason = "another program holds the database's write lock; close it, or end its transaction";
  sighting.status.until.reset();
  return sighting;
}

Sighting sight_crawl(const std::filesystem::path& file, WallTime now) {
  const SQLite::Database db = open_database(file, Access::read);
  // Asked before and after, so that a daemon that starts or ends just now is not taken for dead.
  bool running = CrawlLock::is_held(file);
  const auto stored = read_crawl_status(db);
  running |= CrawlLock::is_held(file);
  const CrawlStatus unstarted{.state = running ? CrawlStatus::State::working : CrawlStatus::State::stopped,
                              .reason = "the walk has not begun",
                              .updated_at = now,
                              .progress_at = now};
  return with_files_seen({stored.value_or(unstarted), read_crawl_record(db).value_or(CrawlRecord{}).budget, running,
                          now, read_weighing(db)},
                         file);
}

std::string_view condition_of(const Sighting& sighting) {
  const CrawlStatus& status = sighting.status;
  const bool ongoing = status.state == CrawlStatus::State::working || status.state == CrawlStatus::State::waiting;
  if (ongoing && !sighting.running) return "dead";
  const bool silent = sighting.now > status.updated_at + longest_silence;
  const bool failing = status.state == CrawlStatus::State::working && !status.reason.empty() &&
                       sighting.now > status.progress_at + longest_silence;
  return ongoing && (silent || failing) ? "stalled" : condition_names[static_cast<std::size_t>(status.state)];
}

int exit_status_of(const Sighting& sighting) {
  const std::string_view condition = condition_of(sighting);
  if (condition == "needs a person") return 3;
  return condition == "stalled" || condition == "failed" || condition == "dead" ? 1 : 0;
}

std::string progress_line(const CrawlStatus& status, const Budget& budget) {
  std::string line = fmt::format("{:.0f}%: {}, {}", 100 * status.share_done, spending_text(status.spent, budget),
                                 spent_of(status.steps, budget.steps, "steps"));
  if (status.time_left) line += fmt::format(", {} left", duration_text(*status.time_left));
  if (status.until)
    return fmt::format("{}; waiting {} for quota", line, duration_text(*status.until - status.updated_at));
  return status.reason.empty() ? line : fmt::format("{}; {}", line, printable(status.reason));
}

std::string status_text(const Sighting& sighting) {
  const CrawlStatus& status = sighting.status;
  const std::string_view condition = condition_of(sighting);
  std::string state{condition};
  if (condition == "waiting" && status.until) state += " until " + iso_text(*status.until);
  if (condition == "dead") state += ": no daemon is running, and it did not finish; `saunter run` resumes it";
  if (condition != "dead" && !status.reason.empty()) state += ": " + status.reason;
  Table table{.align = "ll"};
  table.rows = {
      {"State", state},
      {"Progress", fmt::format("{:.0f}%, {} a walker, {} accounts seen", 100 * status.share_done,
                               spent_of(status.steps, sighting.budget.steps, "steps"), count_text(status.accounts))},
      {"Spent", spending_text(status.spent, sighting.budget)},
      {"Last progress", iso_text(status.progress_at)},
      {"Sample as of", sighting.sample ? fmt::format("{} ({})", iso_text(sighting.sample->weighed_at),
                                                     name_of(sighting.sample->diagnosis.verdict))
                                       : "not yet weighed"}};
  if (sighting.running || sighting.log_bytes > 0)
    table.rows.push_back({"Write-ahead log", log_text(sighting.log_bytes)});
  if (status.time_left && sighting.running)
    table.rows.push_back({"Time left", "about " + duration_text(*status.time_left)});
  return plain_text(table);
}

std::string status_json(const Sighting& sighting) {
  using Object = nlohmann::ordered_json;
  const CrawlStatus& status = sighting.status;
  const Object object{{"state", condition_of(sighting)},
                      {"reason", status.reason},
                      {"until", status.until ? Object(iso_text(*status.until)) : Object()},
                      {"share_done", status.share_done},
                      {"seconds_left", status.time_left ? Object(seconds_of(*status.time_left)) : Object()},
                      {"steps", status.steps},
                      {"accounts", status.accounts},
                      {"queries", status.spent.queries},
                      {"cache_hits", status.spent.cache_hits},
                      {"requests", status.spent.requests},
                      {"records", status.spent.records},
                      {"money", status.spent.money.dollars()},
                      {"wal_bytes", sighting.log_bytes},
                      {"updated_at", iso_text(status.updated_at)},
                      {"progress_at", iso_text(status.progress_at)},
                      {"sample_at", sighting.sample ? Object(iso_text(sighting.sample->weighed_at)) : Object()}};
  return object.dump(2, ' ', false, Object::error_handler_t::replace) + "\n";
}

std::string status_metrics(const Sighting& sighting) {
  const CrawlStatus& status = sighting.status;
  std::string text;
  const auto metric = [&](std::string_view name, std::string_view help, auto value) {
    text += fmt::format("# HELP saunter_{0} {1}\n# TYPE saunter_{0} {2}\nsaunter_{0} {3}\n", name, help,
                        name.ends_with("_total") ? "counter" : "gauge", value);
  };
  metric("queries_total", "Profiles and lists that had to be asked for.", status.spent.queries);
  metric("cache_hits_total", "Look-ups answered by the cache.", status.spent.cache_hits);
  metric("steps_total", "Steps of each walker.", status.steps);
  metric("accounts_total", "Accounts seen.", status.accounts);
  // These can fall, when a reply costs less than was reserved for it.
  metric("requests", "HTTP requests, with those in flight.", status.spent.requests);
  metric("records", "Accounts in replies, with the worst case of those in flight.", status.spent.records);
  metric("spent_dollars", "Money spent, with the worst case of requests in flight.", status.spent.money.dollars());
  metric("wal_bytes", "The size of the database's write-ahead log.", sighting.log_bytes);
  metric("done_ratio", "The share used of the budget that will end first.", status.share_done);
  metric("last_progress_timestamp_seconds", "When the last reply or step came.",
         seconds_of(status.progress_at.time_since_epoch()));
  text += "# HELP saunter_state 1 for the state that the crawl is in.\n# TYPE saunter_state gauge\n";
  for (const std::string_view name : condition_names) {
    text += fmt::format("saunter_state{{state=\"{}\"}} {:d}\n", name, name == condition_of(sighting));
  }
  return text;
}

}  // namespace saunter
