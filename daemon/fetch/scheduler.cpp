// The sending half of the scheduler; scheduler_replies.cpp has the other.
#include "daemon/fetch/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/random.hpp"

namespace saunter {
namespace {

std::size_t batch_size(Question::Kind kind, const Traits& traits) {
  if (kind == Question::Kind::resolve) return traits.resolve_batch;
  if (kind == Question::Kind::probe) return traits.probe_batch;
  return traits.costs.batch_size;
}

// Jobs of one lane wait for the same quota.
auto lane_of(const Job& job) {
  return std::tuple{job.question.kind, job.question.direction, job.paging.list.cursor.empty()};
}

}  // namespace

Scheduler::Scheduler(std::unique_ptr<Adapter> adapter, Collector& collector, Ledger& ledger, const Limits& limits)
    : adapter_(std::move(adapter)),
      collector_(collector),
      ledger_(ledger),
      limits_(limits),
      quota_(adapter_->traits().buckets, limits.requests_per_second) {}

void Scheduler::halt(CrawlStatus::State state, const std::string& reason) {
  if (!halt_) halt_.emplace(state, reason);
}

void Scheduler::pause_until(SteadyTime until, std::string_view reason, bool for_quota) {
  if (until < pause_.until) pause_ = {until, std::string{reason}, for_quota};
}

bool Scheduler::has_room() const {
  const std::size_t most = retry_.in_outage() ? 1 : limits_.max_parallel.value_or(adapter_->traits().max_parallel);
  return !halt_ && flights_.size() < most;
}

std::vector<Outgoing> Scheduler::dispatch(SteadyTime now) {
  pause_ = {};
  std::vector<Outgoing> outgoing;
  waiting_.remove_if([&](const Job& job) { return collector_.is_moot(job); });
  if (halt_ || waiting_.empty()) return outgoing;
  if (!in_flight() && ledger_.requests_left() == 0) halt(CrawlStatus::State::finished, "budget.requests is spent");
  if (now < retry_.resume_at()) {
    pause_until(retry_.resume_at(), last_fault_);
    return outgoing;
  }
  if (dispatch_chore(now, outgoing)) return outgoing;

  std::set<decltype(lane_of(waiting_.front()))> blocked;
  for (auto place = waiting_.begin(); place != waiting_.end() && has_room();) {
    const auto lane = lane_of(*place);
    if (now < place->trouble.not_before) {
      pause_until(place->trouble.not_before, last_fault_);
    } else if (!blocked.contains(lane)) {
      if (retry_.needs_canary(*place)) launch_canary(place, now, outgoing);
      const bool behind_canary = std::ranges::any_of(flights_, [&](const auto& flight) {
        return place->trouble.since != Ticket{} && flight.second.job.purpose == Job::Purpose::canary;
      });
      if (!behind_canary && !retry_.needs_canary(*place)) {
        if (launch(place, now, outgoing)) continue;
        blocked.insert(lane);
      }
    }
    ++place;
  }
  return outgoing;
}

// Logging in and polling the quota come before all else, and go alone.
bool Scheduler::dispatch_chore(SteadyTime now, std::vector<Outgoing>& outgoing) {
  const auto is_chore = [](const Job& job) { return job.purpose == Job::Purpose::chore; };
  if (!adapter_->needs_login() && !quota_.needs_poll(now)) {
    waiting_.remove_if(is_chore);
    return false;
  }
  if (in_flight()) return true;
  auto place = std::ranges::find_if(waiting_, is_chore);
  if (place == waiting_.end()) place = waiting_.insert(waiting_.begin(), {.purpose = Job::Purpose::chore});
  place->question.kind = adapter_->needs_login() ? Question::Kind::log_in : Question::Kind::quota;
  if (now < place->trouble.not_before) {
    pause_until(place->trouble.not_before, last_fault_);
  } else if (has_room()) {
    launch(place, now, outgoing);
  }
  return true;
}

void Scheduler::launch_canary(Place place, SteadyTime now, std::vector<Outgoing>& outgoing) {
  // Whatever is in flight may yet be the witness.
  if (in_flight()) return;
  auto canary = collector_.canary_for(*place, Rng(static_cast<std::uint64_t>(next_ticket_)).next());
  if (!canary) return RetryPolicy::do_without_canary(*place);
  auto canary_place = waiting_.insert(place, std::move(*canary));
  if (!launch(canary_place, now, outgoing)) {
    waiting_.erase(canary_place);
  } else if (place->trouble.doubts == 0) {
    // A failing job is tried again whatever the canary finds; a doubted list waits for one with entries.
    RetryPolicy::do_without_canary(*place);
  }
}

// Cuts the job down to one batch, and to the records that the budget leaves. `place` then points to the part to send.
std::optional<Call> Scheduler::affordable_call(Place& place) {
  const Traits& traits = adapter_->traits();
  const auto cut_to = [&](std::size_t items) {
    if (place->items.size() > items) place = waiting_.insert(place, place->split_off(items));
    collector_.fill_in(*place, traits);
  };
  cut_to(batch_size(place->question.kind, traits));
  Call call = adapter_->call(place->question);
  const std::int64_t records = ledger_.records_left();
  if (ledger_.requests_left() == 0) return std::nullopt;
  if (call.most_records <= records) return call;
  // Replies in flight usually give back part of what they hold.
  if (in_flight()) return std::nullopt;

  if (records > 0 && place->question.kind != Question::Kind::list) cut_to(static_cast<std::size_t>(records));
  if (records > 0 && place->question.kind == Question::Kind::list && traits.resizable_pages) {
    place->question.limit = static_cast<std::uint32_t>(std::min<std::int64_t>(place->question.limit, records));
  }
  call = adapter_->call(place->question);
  if (call.most_records <= records) return call;
  halt(CrawlStatus::State::finished, fmt::format("budget.{} is spent", ledger_.budget_for_records()));
  return std::nullopt;
}

// On success `place` moves on to the next job, which may be the rest of this one.
bool Scheduler::launch(Place& place, SteadyTime now, std::vector<Outgoing>& outgoing) {
  auto call = affordable_call(place);
  if (!call) return false;
  if (const auto wait = quota_.wait_for(call->charges, now)) {
    pause_until(wait->until, fmt::format("the quota \"{}\" is used up", wait->bucket), true);
    return false;
  }
  ledger_.add_requests(call->endpoint, 1, call->most_records);
  Quota::Permit permit = quota_.take(call->charges, now);
  const Ticket ticket = std::exchange(next_ticket_, Ticket{static_cast<std::uint64_t>(next_ticket_) + 1});
  const auto flight = flights_.emplace(ticket, Flight{std::move(*place), std::move(*call), std::move(permit)}).first;
  outgoing.push_back({ticket, &flight->second.call.request});
  place = waiting_.erase(place);
  return true;
}

}  // namespace saunter
