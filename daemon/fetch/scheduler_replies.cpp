// The receiving half of the scheduler.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "daemon/fetch/scheduler.hpp"
#include "daemon/io/log.hpp"

namespace saunter {
namespace {

constexpr int most_immediate_repeats = 12;
// Enough for a bisection of 64 bits that first has to find its upper end.
constexpr int most_requests_for_a_question = 300;
constexpr int tries_for_a_flawed_page = 3;
constexpr int most_ban_warnings = 6;

}  // namespace

void Scheduler::refund(const Flight& flight) {
  state_.quota.refund(flight.permit);
  state_.ledger.add_requests(flight.call.endpoint, -1, -flight.call.most_records);
}

void Scheduler::requeue(Flight& flight) { waiting_.push_front(std::move(flight.job)); }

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
  if (arrival.kind == Arrival::Kind::unsendable) {
    const std::string reason = "a request cannot be sent: " + arrival.problem + "; check network.url and any proxy";
    return on_stop(flight, arrival, {.reason = reason, .needs_person = false, .may_pass = true}, now);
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

  auto* fault = std::get_if<Fault>(&reading.outcome);
  // A success that cannot be read may have been billed in full.
  if (fault == nullptr || arrival.response.status >= 300 || reading.records > 0) {
    state_.ledger.add_requests(flight.call.endpoint, 0, reading.records - flight.call.most_records);
  }
  if (!std::holds_alternative<Stop>(reading.outcome)) retry_.not_refused(job);
  const Receipt receipt{flight.call.endpoint, now};
  const auto claim = [&](decltype(Claim::said) said) {
    on_claim(flight,
             {.said = std::move(said), .receipt = receipt, .ticket = arrival.ticket, .records = reading.records});
  };
  if (fault != nullptr) {
    const bool is_enough = job.role == Job::Role::canary || job.trouble.flawed_pages + 1 >= tries_for_a_flawed_page;
    if (fault->sound_part && is_enough) return claim(Answer{std::move(*fault->sound_part)});
    job.trouble.flawed_pages += fault->sound_part ? 1 : 0;
    return on_fault(flight, arrival.ticket, fault->reason, true, now);
  }
  if (auto* answer = std::get_if<Answer>(&reading.outcome)) return claim(std::move(*answer));
  if (const auto* unlistable = std::get_if<Unlistable>(&reading.outcome)) return claim(*unlistable);
  if (const auto* stop = std::get_if<Stop>(&reading.outcome)) return on_stop(flight, arrival, *stop, now);
  if (auto* continued = std::get_if<Continued>(&reading.outcome)) {
    if (job.role != Job::Role::canary) note_answer(job, arrival.ticket);
    job.question.cursor = std::move(continued->cursor);
    job.trouble = {.repeats = job.trouble.repeats};
    return ask_again(flight, arrival.ticket, most_requests_for_a_question, now);
  }
  if (const auto* limited = std::get_if<Limited>(&reading.outcome)) {
    log_warning(fmt::format("{}: {}", flight.call.endpoint, limited->reason));
    if (limited->risks_a_ban && ++ban_warnings_in_a_row_ >= most_ban_warnings) {
      halt(CrawlStatus::State::needs_person,
           limited->reason +
               "; going on would risk a ban, so wait some hours, lower network.requests_per_second, and run again");
    }
    return requeue(flight);
  }
  if (std::holds_alternative<AskAgain>(reading.outcome))
    return ask_again(flight, arrival.ticket, most_immediate_repeats, now);
  note_answer(job, arrival.ticket);
  if (job.role != Job::Role::canary && !job.restart(receipt)) requeue(flight);
}

void Scheduler::note_answer(const Job& job, Ticket ticket) {
  if (retry_.in_outage() && job.role != Job::Role::chore) log_info("the server answers again");
  retry_.answered(job, ticket);
  failures_in_a_row_ = ban_warnings_in_a_row_ = 0;
  if (!job.trouble.is_suspect) return;
  for (Job* other : all_jobs()) {
    if (other->trouble.is_suspect) other->trouble.not_before = {};
  }
}

void Scheduler::on_claim(Flight& flight, Claim claim) {
  Job& job = *flight.job;
  if (const auto* answer = std::get_if<Answer>(&claim.said)) {
    claim.surprise = job.assess(*answer);
  } else if (const AccountState state = std::get<Unlistable>(claim.said).state; !is_anonymous(state)) {
    claim.surprise = {.level = Surprise::Level::gross, .gist = -static_cast<std::int64_t>(state)};
  }
  if (job.role == Job::Role::canary) return on_canary(flight, std::move(claim));
  note_answer(job, claim.ticket);
  if (job.role == Job::Role::chore) {
    job.take(std::get<Answer>(std::move(claim.said)), claim.receipt);
    // A chore that is answered and stays due gets nowhere, so its repeats are counted.
    return ask_again(flight, claim.ticket, most_immediate_repeats, claim.receipt.now);
  }
  job.trouble = {};
  claim.job = std::move(flight.job);
  carry_out(truth_.weigh(std::move(claim)));
}

void Scheduler::on_canary(Flight& flight, Claim claim) {
  Job& canary = *flight.job;
  if (claim.surprise.level != Surprise::Level::none) {
    carry_out(truth_.canary_failed(canary));
    return on_fault(flight, claim.ticket,
                    "the server no longer shows what it showed before, so its replies are not believed", true,
                    claim.receipt.now);
  }
  if (const auto* opt_out = std::get_if<Unlistable>(&claim.said)) return canary.give_up(opt_out->state, claim.receipt);
  if (!canary.take(std::get<Answer>(std::move(claim.said)), claim.receipt)) {
    return ask_again(flight, claim.ticket, most_requests_for_a_question, claim.receipt.now);
  }
  note_answer(canary, claim.ticket);
  carry_out(truth_.canary_passed(canary, claim.ticket, claim.receipt, claim.records, next_ticket_));
}

void Scheduler::carry_out(TruthTest::Rulings rulings) {
  for (Claim& claim : rulings.believed) {
    claim.job->doubted = {};
    if (const auto* unlistable = std::get_if<Unlistable>(&claim.said)) {
      claim.job->give_up(unlistable->state, claim.receipt);
    } else if (!claim.job->take(std::get<Answer>(std::move(claim.said)), claim.receipt)) {
      rulings.to_ask_again.push_back(std::move(claim.job));
    }
  }
  for (const auto& job : rulings.to_ask_again) {
    job->question.cursor.clear();
    job->is_midway = false;
  }
  waiting_.splice(waiting_.begin(), rulings.to_ask_again);
}

void Scheduler::on_stop(Flight& flight, const Arrival& arrival, const Stop& stop, Now now) {
  Job& job = *flight.job;
  // A search that has come to nothing may have rested on false replies.
  const bool is_conclusion = arrival.kind == Arrival::Kind::reply && arrival.response.status == 200;
  const auto lasts = [&] {
    return is_conclusion ? ++job.doubted.times > 1
                         : retry_.refusal_lasts(job, {arrival.ticket, next_ticket_, now.steady});
  };
  if (stop.may_pass && !limits_.most_failures && !lasts()) {
    if (is_conclusion) job.question.cursor.clear();
    return on_fault(flight, arrival.ticket, stop.reason, true, now);
  }
  halt_for(stop, job.question.is<Probe, ReadRegister, Extent>() && arrival.kind == Arrival::Kind::reply &&
                     arrival.response.status != 401);
}

void Scheduler::ask_again(Flight& flight, Ticket ticket, int most_repeats, Now now) {
  flight.job->is_midway = true;
  if (++flight.job->trouble.repeats > most_repeats) {
    flight.job->question.cursor.clear();
    return on_fault(flight, ticket, "the server keeps sending the request round in circles", true, now);
  }
  requeue(flight);
}

// An account's two lists count as one.
std::int64_t Scheduler::suspects_besides(const Job& job) const {
  std::int64_t batches = 0;
  std::set<std::string_view> owners;
  for (const Job* other : all_jobs()) {
    if (!other->trouble.is_suspect) continue;
    if (const auto* list = other->question.as<ListPage>()) {
      owners.insert(list->owner.id);
    } else {
      ++batches;
    }
  }
  if (const auto* list = job.question.as<ListPage>()) owners.erase(list->owner.id);
  return batches + std::ssize(owners);
}

void Scheduler::on_fault(Flight& flight, Ticket ticket, const std::string& reason, bool is_of_request, Now now) {
  Job& job = *flight.job;
  const auto verdict = retry_.failed(job, {ticket, next_ticket_, now.steady, is_of_request, suspects_besides(job)});
  const std::string fault = fmt::format("{}: {}", flight.call.endpoint, reason);
  if (!halt_ && (fault != last_fault_ || retry_.in_outage())) log_warning(fault + "; trying again");
  last_fault_ = fault;
  if (++failures_in_a_row_ == limits_.most_failures) halt(CrawlStatus::State::failed, fault);
  if (job.role == Job::Role::canary) return;

  if (verdict == RetryPolicy::Verdict::ask_a_person) {
    halt(CrawlStatus::State::needs_person,
         fmt::format(
             "several accounts have failed for hours while others answer ({}); run again once the server is mended, or "
             "now to leave them out as unreachable",
             fault));
  }
  if (verdict == RetryPolicy::Verdict::give_up) {
    log_warning(fmt::format("{}: one account keeps failing while others answer, and is recorded as unreachable",
                            flight.call.endpoint));
    return job.give_up(AccountState::unreachable, {flight.call.endpoint, now});
  }
  if (verdict == RetryPolicy::Verdict::split) waiting_.push_back(job.split_off(job.size() / 2));
  waiting_.push_back(std::move(flight.job));
}

}  // namespace saunter
