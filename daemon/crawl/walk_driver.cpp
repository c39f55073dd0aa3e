#include "daemon/crawl/walk_driver.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "daemon/io/log.hpp"
#include "sampling/walks/check_draws.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {

WalkDriver::WalkDriver(Fetcher& fetcher, FetchLoop& loop, const Plan& plan, Shelf* shelf, std::string phase)
    : fetcher_(fetcher),
      plan_(plan),
      shelf_(shelf),
      phase_(std::move(phase)),
      graph_(fetcher, loop),
      round_(plan.walkers),
      trace_{plan.walkers} {}

void WalkDriver::start(std::vector<AccountKey> starts) {
  starts_ = std::move(starts);
  round_.resize(plan_.walkers);
  trace_ = {plan_.walkers};
  walk_ = make_walk(plan_, starts_, shelf_);
}

void WalkDriver::widen(const Plan& plan, Seeder& seeder, std::span<const Seed> seeds) {
  if (!walks_tours(plan)) return;
  fetcher_.set_phase(phase_.empty() ? "seeds" : phase_);
  const auto further = seeds.size() > plan.walkers ? seeder.open_seeds(plan, seeds) : std::vector<AccountKey>{};
  if (walk_->offer(plan, further)) exhaustion_.clear();
  // A walk does without the check where draws are refused, or find nobody.
  try {
    if (phase_.empty()) fetcher_.set_phase("reach");
    trace_.check_draws = graph_.insist([&] { return take_check_draws(plan, graph_); });
  } catch (const Halt& halt) {
    if (!halt.is_closed_register) throw;
    fetcher_.lift_halt();
  } catch (const UsageError& error) {
    log_info(fmt::format("the walk's reach cannot be checked: {}", error.what()));
  }
  fetcher_.draws().want_no_more();
}

void WalkDriver::take_round() {
  const auto& step_budget = fetcher_.budget().steps;
  if (step_budget && walk_->steps_after(rounds_) >= *step_budget)
    throw Halt(CrawlStatus::State::finished, "budget.steps is reached");
  if (exhausted() && !step_budget) throw Halt(CrawlStatus::State::finished, exhaustion_);
  exhaustion_.clear();
  const std::string phase{phase_.empty() ? walk_->phase() : phase_};
  fetcher_.set_phase(phase);

  AskingGraph::LookUps missed;
  Progress progress = Progress::waiting;
  while (true) {
    graph_.release();
    graph_.take_look_ups();
    progress = walk_->advance(graph_, round_);
    if (progress == Progress::stepped || progress == Progress::prepared) break;
    if (progress == Progress::exhausted) {
      exhaustion_ = is_survey(plan_.method) ? "the whole register has been read" : "nothing reachable is left to fetch";
      throw Halt(CrawlStatus::State::finished, exhaustion_);
    }
    const auto [profiles, lists] = graph_.fetch_missing();
    missed = {missed.profiles + profiles, missed.lists + lists};
  }

  walk_->hand_over(trace_);
  const auto look_ups = graph_.take_look_ups();
  // A survey rereads what it has just fetched, which spares no request.
  if (!is_survey(plan_.method)) {
    auto& hits = hits_[phase];
    hits.profiles += std::max<std::int64_t>(look_ups.profiles - missed.profiles, 0);
    hits.lists += std::max<std::int64_t>(look_ups.lists - missed.lists, 0);
  }
  work_ += look_ups.profiles + look_ups.lists + plan_.walkers;
  if (progress == Progress::prepared) return;
  ++rounds_;
  trace_.visits.insert(trace_.visits.end(), round_.begin(), round_.end());
  for (const Visit& visit : round_) novelty_.note(visit.account);
  if (!step_budget) exhaustion_ = novelty_.after_round(round_.size(), starts_, fetcher_.graph()).value_or("");
}

void WalkDriver::enter_hits() {
  const Subject anybody{"1", "a"};
  const Question profile{LookUp{{anybody}}};
  const Question list{ListPage{.owner = anybody, .limit = 1}};
  for (const auto& [phase, hits] : std::exchange(hits_, {})) {
    fetcher_.count_cache_hits(phase, profile, hits.profiles);
    fetcher_.count_cache_hits(phase, plan_.profile_carries_lists ? profile : list, hits.lists);
  }
}

void WalkDriver::forget_visits() {
  trace_ = {plan_.walkers};
  work_ = 0;
}

void WalkDriver::archive(Archive& archive) {
  archive(rounds_, exhaustion_, starts_);
  if (archive.restoring()) walk_ = make_walk(plan_, starts_, shelf_);
  walk_->archive(archive);
}

}  // namespace saunter
