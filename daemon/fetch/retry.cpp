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

std::size_t endpoint_number(const Job& job) {
  return job.question.kind == Question::Kind::list ? static_cast<std::size_t>(job.question.direction) : 2;
}

}  // namespace

RetryPolicy::Endpoint& RetryPolicy::endpoint_of(const Job& job) { return endpoints_[endpoint_number(job)]; }
const RetryPolicy::Endpoint& RetryPolicy::endpoint_of(const Job& job) const { return endpoints_[endpoint_number(job)]; }

bool RetryPolicy::needs_canary(const Job& job) const {
  const Endpoint& endpoint = endpoint_of(job);
  return job.trouble.wants_witness &&
         (job.trouble.doubts > 0 ? endpoint.with_entries : endpoint.answered) < job.trouble.since;
}

void RetryPolicy::do_without_canary(Job& job) { job.trouble.wants_witness = false; }

void RetryPolicy::answered(const Job& job, Ticket ticket, bool had_entries) {
  ever_answered_ = true;
  if (job.purpose == Job::Purpose::chore) return;
  failures_in_a_row_ = 0;
  resume_at_ = {};
  Endpoint& endpoint = endpoint_of(job);
  endpoint.answered = std::max(endpoint.answered, ticket);
  if (!had_entries) return;
  endpoint.with_entries = std::max(endpoint.with_entries, ticket);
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
  const bool has_accounts = !job.items.empty() && reached_server;
  const bool witnessed = trouble.failures > 1 && endpoint_of(job).answered >= trouble.since;
  trouble.alone = has_accounts && witnessed ? trouble.alone + 1 : 0;
  trouble.wants_witness = trouble.doubts > 0 || (has_accounts && trouble.failures >= failures_before_canaries);
  trouble.since = next;
  if (job.items.size() > 1 && trouble.alone >= lone_failures_to_split) {
    trouble = {};
    return Verdict::split;
  }
  return trouble.alone >= lone_failures_to_give_up ? Verdict::give_up : Verdict::retry;
}

bool RetryPolicy::believe_empty(Job& job, Ticket next, SteadyTime now) {
  Trouble& trouble = job.trouble;
  const bool small = job.paging.stated <= 2;
  const Ticket witness = endpoint_of(job).with_entries;
  if (trouble.doubts > 0 && witness >= trouble.since && trouble.wants_witness) {
    true_small_empties_ += small ? 1 : 0;
    return true;
  }
  // Where hidden accounts often empty a short list, checking each one would cost more than it protects.
  if (small && trouble.doubts == 0 && true_small_empties_ >= 3 && !last_list_was_doubted_) return true;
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
