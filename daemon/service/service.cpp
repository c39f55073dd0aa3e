#include "daemon/service/service.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "daemon/crawl/crawl.hpp"
#include "daemon/fetch/named_people.hpp"
#include "daemon/io/http_server.hpp"
#include "daemon/io/log.hpp"
#include "daemon/io/real_clock.hpp"
#include "daemon/io/signals.hpp"
#include "daemon/service/announcer.hpp"
#include "daemon/service/crawl_site.hpp"
#include "daemon/service/monitor.hpp"
#include "daemon/service/refresher.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/erasure/erasure.hpp"
#include "storage/findings/findings.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

// Beyond this a refresh would not fit into the time that stopping may take.
constexpr std::int64_t most_work_for_a_quick_refresh = 200'000;

class Service {
 public:
  Service(EventLoop& loop, const std::function<Config()>& load, const std::optional<std::filesystem::path>& reuse)
      : loop_(loop),
        load_(load),
        config_(load()),
        site_(config_, loop, reuse),
        announcer_(real_now().steady),
        refresher_(config_.database, !config_.listen.empty(), real_now().steady) {
    if (config_.listen.empty()) return;
    listener_.emplace(loop.context(), config_.listen, [this](const HttpRequest& request) {
      return serve_monitor(request, is_loopback(listener_->url()), sighting(), refresher_.report_file());
    });
    log_info(fmt::format("serving /report, /status, /metrics and /healthz at {}", listener_->url()));
  }

  CrawlStatus run() {
    Announcer::ready();
    const bool resuming = read_crawl_status(site_.file->db).has_value();
    crawl_.emplace(*site_.file, *site_.world, config_, std::move(site_.setup),
                   Crawl::Hooks{.attend = [this] { attend(); }, .review = [this] { return review(); }});
    const Plan plan = crawl_->plan();
    log_info(fmt::format("{} {}: {} on {}, {}random seed {}", resuming ? "resuming" : "starting",
                         config_.database.filename().string(), name_of(plan.method), config_.network.api,
                         is_survey(plan.method) ? "" : fmt::format("{} walkers, ", plan.walkers), plan.random_seed));
    last_ = crawl_->run();
    crawl_.reset();
    if (last_.state == CrawlStatus::State::finished) {
      finish();
    } else if (!stop_is_asked() || last_.accounts + last_.steps * plan.walkers <= most_work_for_a_quick_refresh) {
      refresh();
      wipe_traces();
    }
    log_info(progress_line(last_, config_.budget));
    return last_;
  }

 private:
  Sighting sighting() const {
    const CrawlStatus status = crawl_ ? crawl_->status() : last_;
    return with_files_seen({status, config_.budget, true, status.updated_at, read_weighing(site_.file->db)},
                           config_.database);
  }

  void attend() {
    if (stop_is_asked()) {
      crawl_->stop();
      // It could hold the lock that the last replies need.
      refresher_.abandon();
    }
    if (take_reload_request()) reload();
    const SteadyTime now = real_now().steady;
    if (!announcer_.is_due(now)) return;
    const CrawlStatus status = crawl_->status();
    announcer_.announce(progress_line(status, config_.budget), now);
    const auto stored_rounds = [&] {
      return static_cast<std::int64_t>(count_visits(site_.file->db) / crawl_->plan().walkers);
    };
    if (!stop_is_asked()) refresher_.attend(stored_rounds, now);
    // Steps through the cache, and a simulated network, never wait on the loop.
    loop_.run_for(Duration{0});
  }

  void reload() {
    Announcer::reloading();
    try {
      const Config fresh = load_();
      Config changed = config_;
      changed.network.token = fresh.network.token;
      changed.budget = fresh.budget;
      changed.excluded = fresh.excluded;
      NetworkSetup setup = set_up_network(changed);
      check_exclusions(site_.file->db, changed.excluded, *setup.adapter);
      crawl_->reload(changed.budget, std::move(setup.adapter));
      crawl_->exclude(setup);
      if (!changed.excluded.empty()) refresher_.expire();
      config_ = std::move(changed);
      log_info("reread the token, the budgets and the exclusions");
    } catch (const UsageError& error) {
      log_error(fmt::format("{}; going on with the old settings", error.what()));
    }
    Announcer::ready();
  }

  int refresh() {
    refresher_.start_afresh();
    for (Duration pause{1}; !refresher_.result(); pause = std::min(pause + Duration{1}, Duration{100})) {
      const SteadyTime now = real_now().steady;
      if (announcer_.is_due(now)) announcer_.announce("weighing the sample", now);
      loop_.run_for(pause);
    }
    return *refresher_.result();
  }

  std::optional<Estimate> review() {
    const int status = refresh();
    if (stop_is_asked()) crawl_->stop();
    return status == 0 ? find_estimate(read_estimates(site_.file->db), "mean_followers") : std::nullopt;
  }

  // Of accounts that were excluded or opted out after they had been stored.
  void wipe_traces() {
    SQLite::Database& db = site_.file->db;
    if (!may_keep_traces(db)) return;
    announcer_.announce("wiping the traces of erased accounts", real_now().steady);
    db.setBusyTimeout(lock_patience_ms);
    if (const auto obstacle = wipe_free_space(db)) {
      log_warning(fmt::format("the file may keep traces of erased accounts ({}); `saunter forget {}` wipes them",
                              *obstacle, config_.database.string()));
    }
  }

  void finish() {
    const int status = refresh();
    if (status != 0) {
      last_.state = status == 3 ? CrawlStatus::State::needs_person : CrawlStatus::State::failed;
      last_.reason = "the crawl is complete, but its sample could not be weighed; mend the cause, then run again";
    }
    CrawlFile& file = *site_.file;
    wipe_traces();
    file.db.setBusyTimeout(lock_patience_ms);
    write_crawl_status(file.db, last_);
    if (status == 0) file.seal();
  }

  EventLoop& loop_;
  const std::function<Config()>& load_;
  Config config_;
  CrawlSite site_;
  Announcer announcer_;
  Refresher refresher_;
  std::optional<Crawl> crawl_;
  CrawlStatus last_;
  std::optional<HttpServer> listener_;
};

}  // namespace

CrawlStatus serve_crawl(EventLoop& loop, const std::function<Config()>& load,
                        const std::optional<std::filesystem::path>& reuse) {
  return Service(loop, load, reuse).run();
}

int exit_status_after(CrawlStatus::State state, const std::string& reason) {
  if (state == CrawlStatus::State::needs_person) throw NeedsPerson(reason);
  if (state == CrawlStatus::State::failed) throw std::runtime_error(reason);
  return 0;
}

}  // namespace saunter
