#include <fmt/core.h>

#include "daemon/commands/all.hpp"
#include "daemon/io/real_clock.hpp"
#include "daemon/service/status_views.hpp"
#include "storage/sqlite/crawl_lock.hpp"

namespace saunter {
namespace {

int show_status(const Arguments& arguments) {
  const std::string file = arguments.text("DB");
  const SQLite::Database db = open_database(file, Access::read);
  const WallTime now = real_now().wall;
  // Asked before and after, so that a daemon that starts or ends just now is not taken for dead.
  bool running = CrawlLock::is_held(file);
  const auto stored = read_crawl_status(db);
  running |= CrawlLock::is_held(file);
  const CrawlStatus unstarted{.state = running ? CrawlStatus::State::working : CrawlStatus::State::stopped,
                              .reason = "the walk has not begun",
                              .updated_at = now,
                              .progress_at = now};
  const Sighting sighting{stored.value_or(unstarted), read_crawl_record(db).value_or(CrawlRecord{}).budget, running,
                          now, read_weighing(db)};
  fmt::print("{}", arguments.has("--json") ? status_json(sighting) : status_text(sighting));
  return exit_status_of(sighting);
}

}  // namespace

Command status_command() {
  return {"status",
          "Show a crawl's state, progress and spending; exits 1 or 3 if somebody must look",
          {{"DB", "The crawl's database", Option::Kind::required}, {"--json", "Print JSON", Option::Kind::flag}},
          show_status};
}

}  // namespace saunter
