#include "daemon/fetch/retry.hpp"

#include <algorithm>

namespace saunter {
namespace {

constexpr Duration longest_job_back_off = std::chrono::seconds{30};
// Every try in an outage uses up budget, unless it does not even reach the server.
constexpr Duration longest_outage_back_off = std::chrono::minutes{5};
constexpr int failures_before_canaries = 3;
constexpr int lone_failures_to_split = 2;
constexpr int lone_failures_to_give_up = 8;
constexpr int doubts_without_witness = 4;

Duration back_off(int failures, Duration longest) {
  return std::min(Duration{250} * (1 << std::clamp(failures - 1, 0, 16)), longest);
}

}  // namespace

bool RetryPolicy::needs_canary(const Job& job) {
  if (!job.trouble.wants_witness) return false;
  const Route& route = routes_[job.lane().route];
  return (job.trouble.doubts > 0 ? route.with_entries : route.answered) < job.trouble.since;
}

void RetryPolicy::answered(const Job& job, Ticket ticket, bool had_entries) {
  ever_answered_ = true;
  if (job.role == Job::Role::chore) return;
  failures_in_a_row_ = 0;
  resume_at_ = {};
  Route& route = routes_[job.lane().route];
  route.answered = std::max(route.answered, ticket);
  if (!had_entries) return;
  route.with_entries = std::max(route.with_entries, ticket);
  last_list_was_doubted_ = false;
}

RetryPolicy::Verdict RetryPolicy::failed(Job& job, Ticket ticket, Ticket next, bool reached_server, SteadyTime now) {
  // Requests that left together fail together, and count as one failure.
  if (ticket >= counted_up_to_) {
    counted_up_to_ = next;
    const Duration longest = reached_server ? longest_outage_back_off : longest_job_back_off;
    if (++failures_in_a_row_ > 1) resume_at_ = now + back_off(failures_in_a_row_, longest);
  }
  Trouble& trouble = job.trouble;
  trouble.not_before = now + back_off(++trouble.failures, longest_job_back_off);
  trouble.repeats = 0;
  const bool has_accounts = job.size() > 0 && reached_server;
  const bool witnessed = trouble.failures > 1 && routes_[job.lane().route].answered >= trouble.since;
  trouble.alone = has_accounts && witnessed ? trouble.alone + 1 : 0;
  trouble.wants_witness = trouble.doubts > 0 || (has_accounts && trouble.failures >= failures_before_canaries);
  trouble.since = next;
  if (job.size() > 1 && trouble.alone >= lone_failures_to_split) {
    trouble = {};
    return Verdict::split;
  }
  return trouble.alone >= lone_failures_to_give_up ? Verdict::give_up : Verdict::retry;
}

bool RetryPolicy::believe_empty(Job& job, bool is_short, Ticket next, SteadyTime now) {
  Trouble& trouble = job.trouble;
  const Ticket witness = routes_[job.lane().route].with_entries;
  if (trouble.doubts > 0 && witness >= trouble.since && trouble.wants_witness) {
    true_small_empties_ += is_short ? 1 : 0;
    return true;
  }
  // Where hidden accounts often empty a short list, checking each one would cost more than it protects.
  if (is_short && trouble.doubts == 0 && true_small_empties_ >= 3 && !last_list_was_doubted_) return true;
  if (trouble.doubts >= doubts_without_witness && !trouble.wants_witness) return true;
  last_list_was_doubted_ = true;
  trouble = {
      .doubts = trouble.doubts + 1,
      .wants_witness = true,
      .since = next,
      .not_before = now + (trouble.doubts == 0 ? Duration{0} : back_off(trouble.doubts + 2, longest_job_back_off))};
  return false;
}

}  // namespace saunter
