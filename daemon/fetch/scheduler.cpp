// The sending half of the scheduler; scheduler_replies.cpp has the other.
#include "daemon/fetch/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/random.hpp"
#include "daemon/fetch/jobs/chore.hpp"

namespace saunter {

void Scheduler::halt(CrawlStatus::State state, const std::string& reason) {
  if (!halt_) halt_.emplace(state, reason);
}

void Scheduler::halt_for(const Stop& stop, bool closes_register) {
  if (halt_) return;
  halt(stop.needs_person ? CrawlStatus::State::needs_person : CrawlStatus::State::failed, stop.reason);
  halt_->is_closed_register = closes_register;
}

void Scheduler::pause_until(SteadyTime until, std::string_view reason, bool for_quota) {
  if (until < pause_.until) pause_ = {until, std::string{reason}, for_quota};
}

bool Scheduler::has_room() const {
  const std::size_t most =
      retry_.in_outage() ? 1 : limits_.max_parallel.value_or(state_.adapter->traits().max_parallel);
  return !halt_ && flights_.size() < most;
}

std::vector<Outgoing> Scheduler::dispatch(SteadyTime now) {
  pause_ = {};
  std::vector<Outgoing> outgoing;
  waiting_.remove_if([](const auto& job) { return job->is_moot(); });
  if (halt_) return outgoing;
  queue_canaries(now);
  if (waiting_.empty()) return outgoing;
  if (!in_flight() && state_.ledger.requests_left() == 0)
    halt(CrawlStatus::State::finished, "budget.requests is spent");
  if (now < retry_.resume_at()) {
    pause_until(retry_.resume_at(), last_fault_);
    return outgoing;
  }
  if (dispatch_chore(now, outgoing)) return outgoing;

  std::set<Job::Lane> blocked;
  for (auto next = waiting_.begin(); next != waiting_.end() && has_room();) {
    const Job& job = **next;
    const Job::Lane lane = job.lane();
    if (now < job.trouble.not_before) {
      pause_until(job.trouble.not_before, last_fault_);
    } else if (!blocked.contains(lane) && (job.role == Job::Role::canary || !truth_.is_closed(lane.route))) {
      if (retry_.needs_canary(job)) launch_canary(next, now, outgoing);
      const bool behind_canary = job.trouble.since != Ticket{} && std::ranges::any_of(flights_, [](const auto& flight) {
                                   return flight.second.job->role == Job::Role::canary;
                                 });
      if (!behind_canary && !retry_.needs_canary(job)) {
        if (launch(next, now, outgoing)) continue;
        blocked.insert(lane);
      }
    }
    ++next;
  }
  return outgoing;
}

std::vector<Job*> Scheduler::all_jobs() const {
  std::vector<Job*> jobs;
  for (const auto& job : waiting_) jobs.push_back(job.get());
  for (const auto& [ticket, flight] : flights_) jobs.push_back(flight.job.get());
  return jobs;
}

// One for each route that is in doubt, unless its own work may yet bring a witness.
void Scheduler::queue_canaries(SteadyTime now) {
  // The verdict on one of an account's lists can make the other moot, so routes take turns.
  for (const auto& [route, strength, held] : truth_.doubts()) {
    auto jobs = all_jobs();
    std::erase_if(jobs, [on = route](const Job* job) { return job->lane().route != on; });
    if (std::ranges::count(jobs, Job::Role::canary, &Job::role) > 0) return;
    if (jobs.empty() ? held == nullptr : !truth_.is_closed(route)) continue;
    auto canary =
        (held != nullptr ? held : jobs.front())->canary(strength, Rng(static_cast<std::uint64_t>(next_ticket_)).next());
    if (!canary) {
      carry_out(truth_.no_canary(route, now));
      continue;
    }
    canary->strength = strength;
    return waiting_.push_front(std::move(canary));
  }
}

// Returns whether a chore is due, which holds up all else.
bool Scheduler::dispatch_chore(SteadyTime now, std::vector<Outgoing>& outgoing) {
  const auto is_chore = [](const auto& job) { return job->role == Job::Role::chore; };
  state_.adapter->note_time(now);
  if (!Chore::is_due(state_, now)) {
    waiting_.remove_if(is_chore);
    return false;
  }
  if (in_flight()) return true;
  auto chore = std::ranges::find_if(waiting_, is_chore);
  if (chore == waiting_.end()) chore = waiting_.insert(waiting_.begin(), std::make_unique<Chore>(state_));
  if (now < (*chore)->trouble.not_before) {
    pause_until((*chore)->trouble.not_before, last_fault_);
  } else if (has_room()) {
    launch(chore, now, outgoing);
  }
  return true;
}

void Scheduler::launch_canary(Jobs::iterator job, SteadyTime now, std::vector<Outgoing>& outgoing) {
  // Whatever is in flight may yet be the witness.
  if (in_flight()) return;
  Trouble& trouble = (*job)->trouble;
  auto canary = (*job)->canary(0, Rng(static_cast<std::uint64_t>(next_ticket_)).next());
  if (canary) {
    auto queued = waiting_.insert(job, std::move(canary));
    if (!launch(queued, now, outgoing)) {
      waiting_.erase(queued);
      return;
    }
  }
  // The job is tried again whatever the canary finds.
  trouble.wants_witness = false;
}

// Cuts the job down to one batch, and to the records that the budget leaves. `job` then points to the part to send.
std::optional<Call> Scheduler::affordable_call(Jobs::iterator& job) {
  const auto call_within = [&](std::int64_t most_records) {
    const std::size_t most_accounts = std::min((*job)->batch_size(), static_cast<std::size_t>(most_records));
    if ((*job)->size() > most_accounts) job = waiting_.insert(job, (*job)->split_off(most_accounts));
    (*job)->prepare(most_records);
    return state_.adapter->call((*job)->question);
  };
  Call call = call_within(INT64_MAX);
  const std::int64_t records = state_.ledger.records_left();
  if (state_.ledger.requests_left() == 0) return std::nullopt;
  if (call.most_records <= records) return call;
  // Replies in flight usually give back part of what they hold.
  if (in_flight()) return std::nullopt;

  if (records > 0) call = call_within(records);
  if (call.most_records <= records) return call;
  halt(CrawlStatus::State::finished, fmt::format("budget.{} is spent", state_.ledger.budget_for_records()));
  return std::nullopt;
}

// On success `job` moves on to the next, which may be the rest of this one.
bool Scheduler::launch(Jobs::iterator& job, SteadyTime now, std::vector<Outgoing>& outgoing) {
  auto call = affordable_call(job);
  if (!call) return false;
  if (call->forbidden) {
    const Question& question = (*job)->question;
    if (!question.is<ListPage>() || !question.cursor.empty()) {
      halt_for(*call->forbidden, question.is<Probe, ReadRegister, Extent>());
      return false;
    }
    // A rule against everybody's lists would have stopped the run, so this one is the account's own.
    (*job)->give_up(AccountState::opted_out, {call->endpoint});
    job = waiting_.erase(job);
    return true;
  }
  if (const auto wait = state_.quota.wait_for(call->charges, now)) {
    pause_until(wait->until, fmt::format("the quota \"{}\" is used up", wait->bucket), true);
    return false;
  }
  state_.ledger.add_requests(call->endpoint, 1, call->most_records);
  Quota::Permit permit = state_.quota.take(call->charges, now);
  const Ticket ticket = std::exchange(next_ticket_, Ticket{static_cast<std::uint64_t>(next_ticket_) + 1});
  if (!(*job)->is_midway) (*job)->began = {ticket, now};
  const auto flight = flights_.emplace(ticket, Flight{std::move(*job), std::move(*call), std::move(permit)}).first;
  outgoing.push_back({ticket, &flight->second.call.request});
  job = waiting_.erase(job);
  return true;
}

}  // namespace saunter
