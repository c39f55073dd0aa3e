// The receiving half of the scheduler.
#include <fmt/core.h>

#include "daemon/fetch/paging.hpp"
#include "daemon/fetch/scheduler.hpp"
#include "daemon/io/log.hpp"

namespace saunter {
namespace {

constexpr int most_immediate_repeats = 12;
// Enough for a bisection of 64 bits that first has to find its upper end.
constexpr int most_requests_for_a_question = 300;

}  // namespace

void Scheduler::refund(const Flight& flight) {
  quota_.refund(flight.permit);
  ledger_.add_requests(flight.call.endpoint, -1, -flight.call.most_records);
}

void Scheduler::recall(Ticket ticket) {
  Flight flight = std::move(flights_.extract(ticket).mapped());
  refund(flight);
  if (flight.job.purpose != Job::Purpose::canary) waiting_.push_front(std::move(flight.job));
}

void Scheduler::receive(const Arrival& arrival, Now now) {
  Flight flight = std::move(flights_.extract(arrival.ticket).mapped());
  if (arrival.kind == Arrival::Kind::reply) return read_reply(flight, arrival, now);

  const bool reached_server = arrival.kind == Arrival::Kind::lost || arrival.kind == Arrival::Kind::oversized;
  if (reached_server) {
    quota_.lose(flight.permit, now.steady);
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
  Job& job = flight.job;
  const auto date = parse_written_time(arrival.response.headers.find("date").value_or(""));
  const WallTime server_now = date.value_or(now.wall);
  Reading reading = adapter_->read(job.question, flight.call.request, arrival.response, server_now);
  quota_.settle(flight.permit, reading, now.steady, server_now, date.has_value());
  if (reading.session) session_ = std::move(reading.session);

  const auto* fault = std::get_if<Fault>(&reading.outcome);
  // A success that cannot be read may have been billed in full.
  if (fault == nullptr || arrival.response.status >= 300 || reading.records > 0) {
    ledger_.add_requests(flight.call.endpoint, 0, reading.records - flight.call.most_records);
  }
  if (fault != nullptr) return on_fault(flight, arrival.ticket, fault->reason, true, now);
  if (auto* answer = std::get_if<Answer>(&reading.outcome)) {
    return on_answer(flight, arrival.ticket, std::move(*answer), now);
  }
  if (const auto* stop = std::get_if<Stop>(&reading.outcome)) {
    return halt(stop->needs_person ? CrawlStatus::State::needs_person : CrawlStatus::State::failed, stop->reason);
  }
  if (const auto* limited = std::get_if<Limited>(&reading.outcome)) {
    log_warning(fmt::format("{}: {}", flight.call.endpoint, limited->reason));
    if (job.purpose != Job::Purpose::canary) waiting_.push_front(std::move(job));
    return;
  }
  if (std::holds_alternative<AskAgain>(reading.outcome)) {
    return ask_again(flight, arrival.ticket, most_immediate_repeats, now);
  }
  if (job.purpose == Job::Purpose::canary || job.question.kind != Question::Kind::list) {
    return on_fault(flight, arrival.ticket, "the server no longer shows a list that it showed before", true, now);
  }
  retry_.answered(job, arrival.ticket, false);
  if (const auto* unlistable = std::get_if<Unlistable>(&reading.outcome)) {
    collector_.give_up(job, unlistable->state, flight.call.endpoint, adapter_->traits(), now.wall);
  } else if (!collector_.restart(job, flight.call.endpoint)) {
    waiting_.push_front(std::move(job));
  }
}

void Scheduler::on_answer(Flight& flight, Ticket ticket, Answer answer, Now now) {
  Job& job = flight.job;
  const bool is_list = job.question.kind == Question::Kind::list;
  const bool had_entries = !answer.accounts.empty() || answer.omitted > 0 || answer.next;
  if (is_list && job.purpose == Job::Purpose::canary && !had_entries) {
    return on_fault(flight, ticket, "the server answers every list with nothing, which looks like throttling", true,
                    now);
  }
  if (is_list && is_suspiciously_empty(job.paging, answer) && !retry_.believe_empty(job, next_ticket_, now.steady)) {
    last_fault_ = "a list came back empty although its count is not 0";
    return waiting_.push_back(std::move(job));
  }
  if (retry_.in_outage() && job.purpose != Job::Purpose::chore) log_info("the server answers again");
  retry_.answered(job, ticket, had_entries);
  failures_in_a_row_ = 0;
  if (job.purpose == Job::Purpose::canary) return;
  if (!is_list && answer.next) {
    job.question.cursor = *answer.next;
    job.trouble = {.repeats = job.trouble.repeats};
    return ask_again(flight, ticket, most_requests_for_a_question, now);
  }
  if (job.purpose == Job::Purpose::chore) {
    if (job.question.kind == Question::Kind::quota) quota_.polled(now.steady);
    // It is dropped once it is no longer needed.
    job.question.cursor.clear();
    return ask_again(flight, ticket, most_immediate_repeats, now);
  }
  job.trouble = {};
  if (!collector_.take(job, std::move(answer), flight.call.endpoint, adapter_->traits(), now.wall)) {
    waiting_.push_front(std::move(job));
  }
}

void Scheduler::ask_again(Flight& flight, Ticket ticket, int most_repeats, Now now) {
  if (++flight.job.trouble.repeats > most_repeats) {
    flight.job.question.cursor.clear();
    return on_fault(flight, ticket, "the server keeps sending the request round in circles", true, now);
  }
  if (flight.job.purpose != Job::Purpose::canary) waiting_.push_front(std::move(flight.job));
}

void Scheduler::on_fault(Flight& flight, Ticket ticket, const std::string& reason, bool reached_server, Now now) {
  Job& job = flight.job;
  const auto verdict = retry_.failed(job, ticket, next_ticket_, reached_server, now.steady);
  const std::string fault = fmt::format("{}: {}", flight.call.endpoint, reason);
  if (!halt_ && (fault != last_fault_ || retry_.in_outage())) log_warning(fault + "; trying again");
  last_fault_ = fault;
  if (++failures_in_a_row_ == limits_.most_failures) halt(CrawlStatus::State::failed, fault);
  if (job.purpose == Job::Purpose::canary) return;

  if (verdict == RetryPolicy::Verdict::give_up) {
    log_warning(fmt::format("{}: one account keeps failing while others answer, and is recorded as unreachable",
                            flight.call.endpoint));
    return collector_.give_up(job, AccountState::unreachable, flight.call.endpoint, adapter_->traits(), now.wall);
  }
  if (verdict == RetryPolicy::Verdict::split) waiting_.push_back(job.split_off(job.items.size() / 2));
  waiting_.push_back(std::move(job));
}

}  // namespace saunter
