#include "daemon/crawl/crawl.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "daemon/crawl/address_check.hpp"
#include "daemon/crawl/fixed_settings.hpp"
#include "daemon/crawl/register_trial.hpp"
#include "daemon/crawl/seeding.hpp"
#include "daemon/io/log.hpp"
#include "sampling/diagnostics/precision.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/schema/views.hpp"
#include "storage/walk/checkpoint.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

using State = CrawlStatus::State;

constexpr Duration between_checkpoints = std::chrono::seconds{2};
constexpr std::size_t most_unsaved_visits = 1 << 18;
// A checkpoint may cost this many bytes for each look-up since the last, which keeps a large one's cost in proportion.
constexpr std::size_t checkpoint_bytes_for_a_look_up = 128;
constexpr std::size_t negligible_checkpoint_bytes = 16 << 10;
// A larger one could not be written in the two seconds that stopping may take.
constexpr std::size_t quick_checkpoint_bytes = 16 << 20;
constexpr Duration shortest_notable_wait = std::chrono::seconds{2};
constexpr Duration heartbeat = std::chrono::seconds{60};
constexpr std::int64_t work_between_attentions = 20'000;

}  // namespace

Crawl::Crawl(CrawlFile& file, World& world, const Config& config, NetworkSetup setup, Hooks hooks)
    : file_(file),
      world_(world),
      config_(config),
      setup_(std::move(setup)),
      hooks_(std::move(hooks)),
      record_(settle_record(file, config, setup_, world.now().wall)),
      logbook_(file.db),
      fetcher_(file, logbook_, world, config, setup_, record_.plan, std::nullopt),
      loop_(fetcher_, [this] { attend(); }),
      seeder_(fetcher_, loop_),
      shelf_(file.db),
      driver_(fetcher_, loop_, record_.plan, &shelf_),
      checkpoint_at_(world.now().steady) {
  checkpoint_bytes_ = read_checkpoint(file.db, [this](Archive& stored) { archive(stored); });
  each_visit(file.db, [this](AccountKey account) { driver_.novelty().note(account); });
  gauge_.emplace(status(), world.now(), record_.created_at);
}

void Crawl::archive(Archive& archive) {
  // Member by member, so that the format does not rest on a library's layout.
  Estimate review = last_review_.value_or(Estimate{});
  bool has_review = review.low && review.high;
  double low = review.low.value_or(0), high = review.high.value_or(0);
  archive(next_review_, has_review, review.value, low, high, review.ess, review.verdict);
  if (has_review) last_review_ = {review.value, low, high, review.ess, review.verdict};
  driver_.archive(archive);
}

CrawlStatus Crawl::run() {
  try {
    logbook_.begin_run(world_.now().wall);
    attend();
    loop_.commit();
    confirm_address(file_, fetcher_, loop_, config_, record_);
    walk();
  } catch (const Halt& halt) {
    return end(halt.state, halt.what());
  } catch (const NeedsPerson& error) {
    return end(State::needs_person, error.what());
  } catch (const UsageError&) {
    // Its message can name accounts, which the status must not.
    end(State::needs_person, "the walk cannot start with this config; `saunter check` says why");
    throw;
  }
}

void Crawl::begin() {
  if (is_survey(record_.plan.method)) {
    fetcher_.set_phase("survey");
    try_register(fetcher_, loop_, config_, setup_, record_, world_.now().wall);
    logbook_.put_record(record_);
    loop_.commit([this] { create_views(file_.db); });
  }
  fetcher_.set_phase("seeds");
  driver_.start(seeder_.find_starts(record_.plan, setup_.seeds));
}

void Crawl::take_round_with_new_budget() {
  WalkSettings settings = config_.walk;
  settings.method = record_.plan.method;
  settings.walkers = record_.plan.walkers;
  const Plan now = make_plan(settings, circumstances_of(record_, setup_, fetcher_.traits(), world_.now().wall));
  driver_.widen(now, seeder_, setup_.seeds);
  driver_.take_round();
  if (!outgrows(now, record_.plan)) return;
  record_.plan.celebrity_slots = now.celebrity_slots;
  has_unsaved_plan_ = true;
}

void Crawl::walk() {
  if (!driver_.has_started()) begin();
  for (std::int64_t attended_at = 0;;) {
    if (fetcher_.budget().precision && driver_.rounds() >= next_review_) review_precision();
    std::exchange(has_new_budget_, false) ? take_round_with_new_budget() : driver_.take_round();
    if (driver_.rounds() == 1 || driver_.novelty().has_searched_cache() || checkpoint_is_due()) checkpoint();
    if (driver_.work() >= attended_at && driver_.work() < attended_at + work_between_attentions) continue;
    attended_at = driver_.work();
    stepped_at_ = world_.now().wall;
    attend();
    loop_.settle();
  }
}

void Crawl::review_precision() {
  checkpoint();
  const auto estimate = hooks_.review();
  loop_.settle();
  if (estimate && precision_reached(*fetcher_.budget().precision, *estimate, last_review_)) {
    throw Halt(State::finished, "budget.precision is reached");
  }
  last_review_ = estimate;
  next_review_ = driver_.rounds() * 3 / 2;
}

bool Crawl::checkpoint_is_due() const {
  const auto earned = static_cast<std::size_t>(driver_.work()) * checkpoint_bytes_for_a_look_up;
  return checkpoint_bytes_ <= earned + negligible_checkpoint_bytes &&
         (driver_.trace().visits.size() >= most_unsaved_visits ||
          world_.now().steady >= checkpoint_at_ + between_checkpoints);
}

void Crawl::checkpoint() {
  // Until there is a visit the plan may still change, so nothing may rest on it.
  if (driver_.rounds() == 0 || (driver_.trace().visits.empty() && driver_.trace().survey.empty())) return;
  driver_.enter_hits();
  // The walk's limits are saved with the walk, or a restart would take its rounds under other ones.
  has_unsaved_plan_ |=
      std::exchange(record_.plan.max_degree, fetcher_.graph().max_degree()) != fetcher_.graph().max_degree();
  loop_.commit([this] {
    if (has_unsaved_plan_) {
      write_crawl_record(file_.db, record_);
      create_views(file_.db);
    }
    append_trace(file_.db, driver_.trace());
    shelf_.write_unsaved();
    checkpoint_bytes_ = write_checkpoint(file_.db, [this](Archive& stored) { archive(stored); });
  });
  has_unsaved_plan_ = false;
  shelf_.mark_saved();
  driver_.forget_visits();
  checkpoint_at_ = world_.now().steady;
}

CrawlStatus Crawl::status() const {
  const Now now = world_.now();
  CrawlStatus status{.updated_at = now.wall,
                     .progress_at = std::max(fetcher_.last_reply_at(), stepped_at_),
                     .steps = driver_.steps(),
                     .accounts = static_cast<std::int64_t>(fetcher_.accounts()),
                     .exhausted = driver_.exhausted(),
                     .spent = fetcher_.spent()};
  const Scheduler::Pause& pause = fetcher_.pause();
  if (fetcher_.database_locked()) {
    status.reason = "another program is writing to the database";
  } else if (fetcher_.is_idle()) {
    status.reason = pause.reason;
    if (pause.for_quota) status.state = State::waiting;
    if (pause.for_quota) status.until = now.wall + (pause.until - now.steady);
  }
  if (gauge_) gauge_->update(status, fetcher_.budget(), now);
  return status;
}

void Crawl::store_status(const CrawlStatus& status) {
  status_at_ = world_.now().steady;
  status_reason_ = status.reason;
  logbook_.put_status(status);
}

void Crawl::attend() {
  hooks_.attend();
  if (ending_ || fetcher_.database_locked()) return;
  const SteadyTime now = world_.now().steady;
  const Scheduler::Pause& pause = fetcher_.pause();
  const bool idle = fetcher_.is_idle();
  const bool begins_wait = idle && pause.reason != status_reason_ && pause.until >= now + shortest_notable_wait;
  const bool ends_wait = !idle && !status_reason_.empty();
  if (status_at_ && !begins_wait && !ends_wait && now < *status_at_ + (idle ? heartbeat : between_checkpoints)) return;
  const CrawlStatus current = status();
  if (begins_wait && current.until && !record_.simulated && pause.until >= now + heartbeat) {
    log_info(fmt::format("{}; waiting {}", current.reason, duration_text(pause.until - now)));
  }
  store_status(current);
}

void Crawl::reload(const Budget& budget, std::unique_ptr<Adapter> adapter) {
  check_same_api(record_.plan, adapter->traits());
  fetcher_.set_adapter(std::move(adapter));
  fetcher_.set_budget(budget);
  record_.budget = budget;
  has_new_budget_ = true;
  // A plan that has changed must wait for its checkpoint.
  if (!has_unsaved_plan_) logbook_.put_record(record_);
}

CrawlStatus Crawl::end(State state, const std::string& reason) {
  CrawlStatus last;
  const auto describe = [&](State as, const std::string& because) {
    last = status();
    last.state = as;
    last.reason = because;
    last.until.reset();
    last.time_left.reset();
  };
  ending_ = true;
  try {
    if (state != State::stopped || checkpoint_bytes_ <= quick_checkpoint_bytes) checkpoint();
    describe(state == State::finished ? State::working : state, state == State::finished ? "" : reason);
    store_status(last);
    loop_.commit();
    describe(state, reason);
  } catch (const Halt& halt) {
    describe(halt.state == State::finished ? State::needs_person : halt.state,
             halt.state == State::finished ? "cannot write the database; make room, then run again" : halt.what());
  }
  return last;
}

}  // namespace saunter
