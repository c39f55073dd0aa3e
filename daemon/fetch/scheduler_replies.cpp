// The receiving half of the scheduler.
#include <fmt/core.h>

#include "daemon/fetch/scheduler.hpp"
#include "daemon/io/log.hpp"

namespace saunter {
namespace {

constexpr int most_immediate_repeats = 12;
// Enough for a bisection of 64 bits that first has to find its upper end.
constexpr int most_requests_for_a_question = 300;

}  // namespace

void Scheduler::refund(const Flight& flight) {
  state_.quota.refund(flight.permit);
  state_.ledger.add_requests(flight.call.endpoint, -1, -flight.call.most_records);
}

void Scheduler::requeue(Flight& flight) {
  if (flight.job->role != Job::Role::canary) waiting_.push_front(std::move(flight.job));
}

void Scheduler::recall(Ticket ticket) {
  Flight flight = std::move(flights_.extract(ticket).mapped());
  refund(flight);
  requeue(flight);
}

void Scheduler::receive(const Arrival& arrival, Now now) {
  Flight flight = std::move(flights_.extract(arrival.ticket).mapped());
  if (arrival.kind == Arrival::Kind::reply) return read_reply(flight, arrival, now);

  const bool reached_server = arrival.kind == Arrival::Kind::lost || arrival.kind == Arrival::Kind::oversized;
  if (reached_server) {
    state_.quota.lose(flight.permit, now.steady);
  } else {
    refund(flight);
  }
  if (arrival.kind == Arrival::Kind::oversized) halt(CrawlStatus::State::failed, arrival.problem);
  // Later on it is more likely the server's mishap than a wrong address.
  if (arrival.kind == Arrival::Kind::untrusted && !retry_.ever_answered()) {
    halt(CrawlStatus::State::needs_person, arrival.problem + "; check network.url, or set network.ca_file");
  }
  on_fault(flight, arrival.ticket, arrival.problem, reached_server, now);
}

void Scheduler::read_reply(Flight& flight, const Arrival& arrival, Now now) {
  Job& job = *flight.job;
  const auto date = parse_written_time(arrival.response.headers.find("date").value_or(""));
  const WallTime server_now = date.value_or(now.wall);
  Reading reading = state_.adapter->read(job.question, flight.call.request, arrival.response, server_now);
  state_.quota.settle(flight.permit, reading, now.steady, server_now, date.has_value());
  if (reading.session) session_ = std::move(reading.session);

  const auto* fault = std::get_if<Fault>(&reading.outcome);
  // A success that cannot be read may have been billed in full.
  if (fault == nullptr || arrival.response.status >= 300 || reading.records > 0) {
    state_.ledger.add_requests(flight.call.endpoint, 0, reading.records - flight.call.most_records);
  }
  if (fault != nullptr) return on_fault(flight, arrival.ticket, fault->reason, true, now);
  if (auto* answer = std::get_if<Answer>(&reading.outcome)) {
    return on_answer(flight, arrival.ticket, std::move(*answer), now);
  }
  if (auto* continued = std::get_if<Continued>(&reading.outcome)) {
    note_answer(job, arrival.ticket, true);
    job.question.cursor = std::move(continued->cursor);
    job.trouble = {.repeats = job.trouble.repeats};
    return ask_again(flight, arrival.ticket, most_requests_for_a_question, now);
  }
  if (const auto* stop = std::get_if<Stop>(&reading.outcome)) {
    if (halt_) return;
    halt(stop->needs_person ? CrawlStatus::State::needs_person : CrawlStatus::State::failed, stop->reason);
    halt_->is_closed_register = job.question.is<Probe, ReadRegister, Extent>() && arrival.response.status != 401;
    return;
  }
  if (const auto* limited = std::get_if<Limited>(&reading.outcome)) {
    log_warning(fmt::format("{}: {}", flight.call.endpoint, limited->reason));
    return requeue(flight);
  }
  if (std::holds_alternative<AskAgain>(reading.outcome)) {
    return ask_again(flight, arrival.ticket, most_immediate_repeats, now);
  }
  if (job.role == Job::Role::canary) {
    return on_fault(flight, arrival.ticket, "the server no longer shows a list that it showed before", true, now);
  }
  retry_.answered(job, arrival.ticket, false);
  if (const auto* unlistable = std::get_if<Unlistable>(&reading.outcome)) {
    job.give_up(unlistable->state, {flight.call.endpoint, now});
  } else if (!job.restart({flight.call.endpoint, now})) {
    requeue(flight);
  }
}

void Scheduler::note_answer(const Job& job, Ticket ticket, bool had_entries) {
  if (retry_.in_outage() && job.role != Job::Role::chore) log_info("the server answers again");
  retry_.answered(job, ticket, had_entries);
  failures_in_a_row_ = 0;
}

void Scheduler::on_answer(Flight& flight, Ticket ticket, Answer answer, Now now) {
  using enum Job::Yield;
  Job& job = *flight.job;
  const Job::Yield yield = job.assess(answer);
  if (job.role == Job::Role::canary && yield != something) {
    return on_fault(flight, ticket, "the server answers every list with nothing, which looks like throttling", true,
                    now);
  }
  const bool is_short = yield == suspect_but_short;
  if ((yield == suspect || is_short) && !retry_.believe_empty(job, is_short, next_ticket_, now.steady)) {
    last_fault_ = "a list came back empty although its count is not 0";
    return waiting_.push_back(std::move(flight.job));
  }
  note_answer(job, ticket, yield == something);
  if (job.role == Job::Role::canary || job.take(std::move(answer), {flight.call.endpoint, now})) return;
  // A chore that is answered and stays due gets nowhere, so its repeats are counted.
  if (job.role == Job::Role::chore) return ask_again(flight, ticket, most_immediate_repeats, now);
  job.trouble = {};
  requeue(flight);
}

void Scheduler::ask_again(Flight& flight, Ticket ticket, int most_repeats, Now now) {
  if (++flight.job->trouble.repeats > most_repeats) {
    flight.job->question.cursor.clear();
    return on_fault(flight, ticket, "the server keeps sending the request round in circles", true, now);
  }
  requeue(flight);
}

void Scheduler::on_fault(Flight& flight, Ticket ticket, const std::string& reason, bool reached_server, Now now) {
  Job& job = *flight.job;
  const auto verdict = retry_.failed(job, ticket, next_ticket_, reached_server, now.steady);
  const std::string fault = fmt::format("{}: {}", flight.call.endpoint, reason);
  if (!halt_ && (fault != last_fault_ || retry_.in_outage())) log_warning(fault + "; trying again");
  last_fault_ = fault;
  if (++failures_in_a_row_ == limits_.most_failures) halt(CrawlStatus::State::failed, fault);
  if (job.role == Job::Role::canary) return;

  if (verdict == RetryPolicy::Verdict::give_up) {
    log_warning(fmt::format("{}: one account keeps failing while others answer, and is recorded as unreachable",
                            flight.call.endpoint));
    return job.give_up(AccountState::unreachable, {flight.call.endpoint, now});
  }
  if (verdict == RetryPolicy::Verdict::split) waiting_.push_back(job.split_off(job.size() / 2));
  waiting_.push_back(std::move(flight.job));
}

}  // namespace saunter
