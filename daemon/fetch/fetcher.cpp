#include "daemon/fetch/fetcher.hpp"

#include <fmt/core.h>

#include "daemon/io/log.hpp"
#include "daemon/io/signals.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

constexpr Duration grace_for_replies{1000};
constexpr Duration patience_with_disk = std::chrono::seconds{5};
constexpr Duration between_commit_attempts{200};
// Short, since nothing else is served while SQLite waits.
constexpr int lock_wait_ms = 2;

}  // namespace

Fetcher::Fetcher(CrawlFile& file, Logbook& logbook, World& world, const Config& config, NetworkSetup& setup,
                 const Plan& plan, std::optional<int> most_failures)
    : file_(file),
      logbook_(logbook),
      world_(world),
      config_(config),
      state_{{setup.adapter->traits().buckets, config.network.requests_per_second},
             std::move(setup.adapter),
             {file.db, plan.max_degree},
             {logbook, setup.costs.price_per_record, config.budget}},
      id_ranges_(setup.id_ranges),
      positions_(state_.cache, false, {}),
      draws_(graph(), positions_, plan.random_seed),
      scheduler_(state_, {config.network.max_parallel, most_failures}),
      last_reply_at_(world.now().wall) {
  follow(plan);
  state_.quota.restore(logbook.saved_quota(), world.now(), world.clock_name());
  exclude(setup);
  // A simulated clock would race ahead while the lock is held in real time.
  file.db.setBusyTimeout(config.mock ? 250 * lock_wait_ms : lock_wait_ms);
}

void Fetcher::follow(const Plan& plan) {
  const bool in_runs = reads_register(plan) && traits().costs.register_costs.kind != RegisterCosts::Kind::probed;
  positions_ = {state_.cache, in_runs, id_ranges_};
  state_.follows_ties = descriptor_of(plan.method).follows_ties;
  graph().set_max_degree(plan.max_degree);
  scheduler_.start_over();
}

std::optional<AccountKey> Fetcher::seed(std::uint64_t place, const Reference& seed) {
  ResponseCache& cache = state_.cache;
  if (const auto resolved = cache.seed(place)) return resolved;
  const auto cached = seed.kind == Reference::Kind::id ? cache.find(seed.text) : cache.find_handle(seed.text);
  if (!cached || !graph().profile(*cached)) return std::nullopt;
  cache.put_seed(place, *cached);
  return cached;
}

void Fetcher::count_cache_hits(const std::string& phase, const Question& spared, std::int64_t hits) {
  logbook_.add_spending(phase, state_.adapter->call(spared).endpoint, {.cache_hits = hits});
}

void Fetcher::add(std::span<const Need> needs) {
  JobList list{state_, static_cast<std::size_t>(state_.ledger.queries_left())};
  if (list.queries_left == 0) return scheduler_.halt(CrawlStatus::State::finished, "budget.queries is spent");
  for (const Need& need : needs) need(list);
  scheduler_.add(std::move(list.jobs));
}

void Fetcher::stop() {
  scheduler_.halt(CrawlStatus::State::stopped, "stopped by a signal");
  give_up_at_ = std::min(give_up_at_, world_.now().steady + grace_for_replies);
}

bool Fetcher::must_end() {
  if (budget().until && world_.now().wall >= *budget().until) {
    scheduler_.halt(CrawlStatus::State::finished, "budget.until has come");
  }
  return scheduler_.halted() && (!scheduler_.in_flight() || world_.now().steady >= give_up_at_);
}

bool Fetcher::send() {
  if (commit_failed_ && !try_commit()) return true;
  if (!must_end()) {
    const auto outgoing = scheduler_.dispatch(world_.now().steady);
    if (!try_commit()) {
      for (const Outgoing& request : outgoing) scheduler_.recall(request.ticket);
      return true;
    }
    for (const Outgoing& request : outgoing) world_.send(request.ticket, *request.request);
    if (scheduler_.in_flight() || !scheduler_.halted()) return scheduler_.has_work();
  }
  if (try_commit()) throw Halt(*scheduler_.halted());
  return true;
}

void Fetcher::wait() {
  const Now now = world_.now();
  SteadyTime deadline = std::min(pause().until, give_up_at_);
  if (budget().until && !scheduler_.halted()) deadline = std::min(deadline, now.steady + (*budget().until - now.wall));
  if (commit_failed_ || !try_commit()) {
    deadline = now.steady + between_commit_attempts;
  } else if (scheduler_.halted() && !scheduler_.in_flight()) {
    return;
  }
  for (const Arrival& arrival : world_.wait(deadline)) {
    scheduler_.receive(arrival, world_.now());
    if (arrival.kind == Arrival::Kind::reply && arrival.response.status < 300) last_reply_at_ = world_.now().wall;
  }
  try {
    if (const auto session = scheduler_.take_session()) save_login(config_, *session);
  } catch (const std::system_error& error) {
    scheduler_.halt(CrawlStatus::State::needs_person, error.what());
  }
}

bool Fetcher::try_commit(const std::function<void()>& also) {
  commit_failed_ = false;
  if (!also && !state_.cache.has_unsaved() && !logbook_.has_unsaved() && !state_.quota.has_unsaved()) return true;
  try {
    WriteTransaction transaction(file_.db);
    state_.cache.write_unsaved();
    logbook_.write_unsaved(state_.quota.save(world_.now(), world_.clock_name()));
    if (also) also();
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    // Replies that have been paid for are worth a slow stop.
    const bool outlasts_stop = !is_disk_trouble(error) && state_.cache.has_unsaved();
    postpone_exit(outlasts_stop);
    if (is_disk_trouble(error)) {
      file_.lock.release_space();
      scheduler_.halt(CrawlStatus::State::needs_person, disk_trouble_text(file_.path, error));
      give_up_at_ = std::min(give_up_at_, world_.now().steady + patience_with_disk);
    } else if (error.getErrorCode() != SQLITE_BUSY) {
      throw;
    } else if (file_.lock.finds_other_writer() && !std::exchange(database_locked_, true)) {
      log_info("another program is writing to the database; waiting for it");
    }
    commit_failed_ = true;
    if (world_.now().steady >= give_up_at_ && !outlasts_stop) throw Halt(*scheduler_.halted());
    return false;
  }
  state_.cache.mark_saved();
  logbook_.mark_saved();
  state_.quota.mark_saved();
  postpone_exit(false);
  database_locked_ = false;
  file_.lock.note_written();
  return true;
}

}  // namespace saunter
