#include "daemon/fetch/fetcher.hpp"

#include <fmt/core.h>

#include "daemon/io/log.hpp"

namespace saunter {
namespace {

constexpr Duration grace_for_replies{1000};
constexpr Duration patience_with_disk = std::chrono::seconds{5};
constexpr Duration between_commit_attempts{200};
// Short, since nothing else is served while SQLite waits.
constexpr int lock_wait_ms = 2;

}  // namespace

Fetcher::Fetcher(CrawlFile& file, World& world, const Config& config, NetworkSetup& setup, const Plan& plan,
                 std::optional<int> most_failures)
    : cache(file.db, plan.max_degree),
      ledger(file.db, setup.costs.price_per_record, config.budget),
      draws(file.db, cache, setup.id_ranges, plan.random_seed),
      collector(file.db, cache, draws, ledger),
      scheduler(std::move(setup.adapter), collector, ledger,
                {config.network.requests_per_second, config.network.max_parallel, most_failures}),
      last_reply_at(world.now().wall),
      file_(file),
      world_(world),
      config_(config),
      save_quota_(file.db, "REPLACE INTO meta VALUES ('quota', ?)") {
  scheduler.quota().restore(read_meta(file.db, "quota").value_or(""), world.now(), world.clock_name());
  cache.exclude(setup.excluded_ids, setup.excluded_handles);
  // A simulated clock would race ahead while the lock is held in real time.
  if (!config.mock) file.db.setBusyTimeout(lock_wait_ms);
}

void Fetcher::stop() {
  scheduler.halt(CrawlStatus::State::stopped, "stopped by a signal");
  give_up_at_ = std::min(give_up_at_.value_or(never), world_.now().steady + grace_for_replies);
}

void Fetcher::throw_if_halted() {
  if (ledger.budget.until && world_.now().wall >= *ledger.budget.until) {
    scheduler.halt(CrawlStatus::State::finished, "budget.until has come");
  }
  if (!scheduler.halted()) return;
  if (scheduler.in_flight() && world_.now().steady < give_up_at_.value_or(never)) return;
  commit();
  throw Halt(*scheduler.halted());
}

void Fetcher::fetch(Needs needs) {
  auto jobs = collector.jobs_for(std::move(needs), scheduler.adapter().traits());
  if (!jobs) scheduler.halt(CrawlStatus::State::finished, "budget.queries is spent");
  if (jobs) scheduler.add(std::move(*jobs));
  while (true) {
    throw_if_halted();
    send_what_may_leave();
    if (!scheduler.in_flight() && scheduler.halted()) continue;
    if (!scheduler.has_work()) return;
    attend();
    if (!try_commit({})) {
      // Replies land while it waits, so what to do next has to be decided anew.
      commit();
      continue;
    }
    SteadyTime deadline = std::min(scheduler.pause().until, give_up_at_.value_or(never));
    if (ledger.budget.until && !scheduler.halted()) {
      deadline = std::min(deadline, world_.now().steady + (*ledger.budget.until - world_.now().wall));
    }
    if (scheduler.in_flight() || !scheduler.halted()) wait_until(deadline);
  }
}

void Fetcher::send_what_may_leave() {
  while (true) {
    const auto outgoing = scheduler.dispatch(world_.now().steady);
    if (try_commit({})) {
      for (const Outgoing& request : outgoing) world_.send(request.ticket, *request.request);
      return;
    }
    for (const Outgoing& request : outgoing) scheduler.recall(request.ticket);
    commit();
  }
}

void Fetcher::wait_until(SteadyTime deadline) {
  for (const Arrival& arrival : world_.wait(deadline)) {
    scheduler.receive(arrival, world_.now());
    if (arrival.kind == Arrival::Kind::reply && arrival.response.status < 300) last_reply_at = world_.now().wall;
  }
  try {
    if (const auto session = scheduler.take_session()) save_login(config_, *session);
  } catch (const std::system_error& error) {
    scheduler.halt(CrawlStatus::State::needs_person, error.what());
  }
}

bool Fetcher::try_commit(const std::function<void()>& also) {
  if (!also && !cache.has_unsaved() && !ledger.has_unsaved() && !scheduler.quota().has_unsaved()) return true;
  try {
    WriteTransaction transaction(file_.db);
    cache.write_unsaved();
    ledger.write_unsaved();
    save_quota_.with(scheduler.quota().save(world_.now(), world_.clock_name())).run();
    if (also) also();
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    if (is_disk_trouble(error)) {
      file_.lock.release_space();
      scheduler.halt(CrawlStatus::State::needs_person, disk_trouble_text(file_.path, error));
      give_up_at_ = std::min(give_up_at_.value_or(never), world_.now().steady + patience_with_disk);
      return false;
    }
    if (error.getErrorCode() != SQLITE_BUSY) throw;
    if (!std::exchange(database_locked, true)) log_info("another program is writing to the database; waiting for it");
    return false;
  }
  cache.mark_saved();
  ledger.mark_saved();
  scheduler.quota().mark_saved();
  database_locked = false;
  return true;
}

void Fetcher::commit(const std::function<void()>& also) {
  while (!try_commit(also)) {
    if (world_.now().steady >= give_up_at_.value_or(never)) throw Halt(*scheduler.halted());
    attend();
    wait_until(world_.now().steady + between_commit_attempts);
  }
}

}  // namespace saunter
