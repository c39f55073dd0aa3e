#include "daemon/fetch/retry.hpp"

#include <algorithm>

namespace saunter {
namespace {

constexpr Duration longest_job_back_off = std::chrono::seconds{30};
// Every try in an outage uses up budget, unless it does not even reach the server.
constexpr Duration longest_outage_back_off = std::chrono::minutes{5};
constexpr int failures_before_canaries = 3;
constexpr int lone_failures_to_suspect = 2;
constexpr int lone_failures_to_give_up = 8;
constexpr Duration patience_with_one = std::chrono::minutes{30};
constexpr Duration patience_with_several = std::chrono::hours{12};
constexpr Duration longest_suspect_back_off = std::chrono::minutes{15};
constexpr std::int64_t queries_in_a_stretch = 2000;
constexpr int least_lasting_refusals = 4;
constexpr Duration patience_with_refusals = std::chrono::minutes{15};

Duration back_off(int failures, Duration longest) {
  return std::min(Duration{250} * (1 << std::clamp(failures - 1, 0, 16)), longest);
}

}  // namespace

bool RetryPolicy::needs_canary(const Job& job) {
  return job.trouble.wants_witness && routes_[job.lane().route].answered < job.trouble.since;
}

void RetryPolicy::answered(const Job& job, Ticket ticket) {
  ever_answered_ = true;
  Route& route = routes_[job.lane().route];
  route.answered = std::max(route.answered, ticket);
  if (job.trouble.is_suspect) turns_ = {};
  // The server was mended before this run, so the next outage is a new one.
  const bool is_mended =
      queries_at_start_ && state_->ledger.total().queries > *queries_at_start_ + queries_in_a_stretch;
  if (is_mended && state_->cache.tolerated_failures() > 1) state_->cache.put_tolerated_failures(1);
  if (job.role == Job::Role::chore) return;
  failures_in_a_row_ = 0;
  resume_at_ = {};
}

RetryPolicy::Verdict RetryPolicy::failed(Job& job, const Failure& failure) {
  const SteadyTime now = failure.now;
  // Requests that left together fail together, and count as one failure.
  if (failure.ticket >= counted_up_to_) {
    counted_up_to_ = failure.next;
    const Duration longest = failure.is_of_request ? longest_outage_back_off : longest_job_back_off;
    if (++failures_in_a_row_ > 1) resume_at_ = now + back_off(failures_in_a_row_, longest);
  }
  Trouble& trouble = job.trouble;
  // A wait for quota is no time in which it was seen to fail.
  if (trouble.is_suspect)
    trouble.waited += std::max(std::min(now, trouble.not_before) - trouble.failed_at, Duration{0});
  trouble.failed_at = now;
  trouble.not_before = now + back_off(++trouble.failures, longest_job_back_off);
  trouble.repeats = 0;
  const bool has_accounts = job.size() > 0 && job.role == Job::Role::work && failure.is_of_request;
  const bool witnessed = trouble.failures > 1 && routes_[job.lane().route].answered >= trouble.since;
  trouble.alone = has_accounts && witnessed ? trouble.alone + 1 : 0;
  trouble.wants_witness = has_accounts && trouble.failures >= failures_before_canaries;
  trouble.since = failure.next;
  // Among several that are proven, one more needs no proof.
  trouble.is_suspect |= trouble.alone >= lone_failures_to_suspect ||
                        (has_accounts && failure.other_suspects > 2 * state_->cache.tolerated_failures());
  return trouble.is_suspect ? judge_suspect(job, failure) : Verdict::retry;
}

RetryPolicy::Verdict RetryPolicy::judge_suspect(Job& job, const Failure& failure) {
  Trouble& trouble = job.trouble;
  const std::int64_t queries = state_->ledger.total().queries;
  std::erase_if(given_up_at_, [&](std::int64_t then) { return queries - then > queries_in_a_stretch; });
  const std::int64_t failing = 1 + failure.other_suspects + std::ssize(given_up_at_);
  const std::int64_t tolerated = state_->cache.tolerated_failures();
  const bool are_several = failing > tolerated;
  if (!are_several && job.size() > 1) {
    trouble = {.is_suspect = true};
    return Verdict::split;
  }
  const Duration patience = are_several ? patience_with_several : tolerated > 1 ? Duration{0} : patience_with_one;
  if (trouble.waited < patience) {
    // Suspects take turns, so that many cost no more than one.
    auto& [last_turn, gap] = turns_;
    gap = std::clamp(2 * gap, Duration{1000}, longest_suspect_back_off);
    trouble.not_before = last_turn = std::max(last_turn, failure.now) + gap;
    trouble.wants_witness = false;
    trouble.alone = 0;
  }
  if (trouble.alone < lone_failures_to_give_up) return Verdict::retry;
  if (!are_several) {
    given_up_at_.push_back(queries);
    queries_at_start_.reset();
    turns_ = {};
    return Verdict::give_up;
  }
  // To run again is to accept as many, with room for batches that hold several.
  state_->cache.put_tolerated_failures(4 * failing);
  return Verdict::ask_a_person;
}

bool RetryPolicy::refusal_lasts(const Job& job, const Failure& failure) {
  Route& route = routes_[job.lane().route];
  if (job.trouble.is_suspect || failure.ticket < route.refusals_counted_up_to) return false;
  route.refusals_counted_up_to = failure.next;
  if (route.refusals++ == 0) route.refused_since = failure.now;
  // Where nothing has worked yet, the settings are the likelier cause.
  return route.refusals >= least_lasting_refusals &&
         (route.answered == Ticket{} || failure.now >= route.refused_since + patience_with_refusals);
}

}  // namespace saunter
