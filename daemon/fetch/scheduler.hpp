#pragma once

#include <map>
#include <memory>
#include <optional>

#include "daemon/fetch/halt.hpp"
#include "daemon/fetch/job.hpp"
#include "daemon/fetch/retry.hpp"
#include "daemon/fetch/truth.hpp"

namespace saunter {

struct Outgoing {
  Ticket ticket;
  const HttpRequest* request;  // lasts until its arrival is received
};

// Decides which requests leave when, and what becomes of each reply. It never waits, writes nothing itself, and knows
// no kind of job.
class Scheduler {
 public:
  struct Limits {
    std::optional<std::uint32_t> max_parallel;
    std::optional<int> most_failures;  // in a row, before giving up the whole run; empty: wait out any outage
  };

  // Why nothing is being sent.
  struct Pause {
    SteadyTime until = never;
    std::string reason;
    bool for_quota = false;
  };

  Scheduler(FetchState& state, const Limits& limits)
      : state_(state), limits_(limits), retry_(state), truth_(state.ledger) {}

  void add(Jobs jobs) { waiting_.splice(waiting_.end(), jobs); }
  bool has_work() const { return !waiting_.empty() || in_flight() || truth_.holds_any(); }
  bool in_flight() const { return !flights_.empty(); }
  // Enters them in the ledger and the quota. Both must be saved before the requests are sent.
  std::vector<Outgoing> dispatch(SteadyTime now);
  const std::string& last_fault() const { return last_fault_; }
  const Pause& pause() const { return pause_; }
  // Takes back a request that was dispatched and will not be sent.
  void recall(Ticket ticket);
  void receive(const Arrival& arrival, Now now);

  // From then on nothing is dispatched. The first reason stands.
  void halt(CrawlStatus::State state, const std::string& reason);
  // Drops the halt and all jobs. Nothing may be in flight.
  void start_over() {
    halt_.reset();
    waiting_.clear();
    retry_ = RetryPolicy{state_};
    truth_ = TruthTest{state_.ledger};
  }
  const std::optional<Halt>& halted() const { return halt_; }
  std::optional<std::string> take_session() { return std::exchange(session_, std::nullopt); }

 private:
  struct Flight {
    std::unique_ptr<Job> job;
    Call call;
    Quota::Permit permit;
  };

  bool has_room() const;
  bool dispatch_chore(SteadyTime now, std::vector<Outgoing>& outgoing);
  bool launch(Jobs::iterator& job, SteadyTime now, std::vector<Outgoing>& outgoing);
  void launch_canary(Jobs::iterator job, SteadyTime now, std::vector<Outgoing>& outgoing);
  void queue_canaries(SteadyTime now);
  // Those that wait or are in flight.
  std::vector<Job*> all_jobs() const;
  std::int64_t suspects_besides(const Job& job) const;
  std::optional<Call> affordable_call(Jobs::iterator& job);
  void pause_until(SteadyTime until, std::string_view reason, bool for_quota = false);

  void refund(const Flight& flight);
  void requeue(Flight& flight);
  void note_answer(const Job& job, Ticket ticket);
  void read_reply(Flight& flight, const Arrival& arrival, Now now);
  void on_claim(Flight& flight, Claim claim);
  void on_canary(Flight& flight, Claim claim);
  void carry_out(TruthTest::Rulings rulings);
  void on_stop(Flight& flight, const Arrival& arrival, const Stop& stop, Now now);
  void on_fault(Flight& flight, Ticket ticket, const std::string& reason, bool is_of_request, Now now);
  void ask_again(Flight& flight, Ticket ticket, int most_repeats, Now now);
  void halt_for(const Stop& stop, bool closes_register);

  FetchState& state_;
  Limits limits_;
  RetryPolicy retry_;
  TruthTest truth_;
  Jobs waiting_;
  std::map<Ticket, Flight> flights_;
  Ticket next_ticket_{1};
  int failures_in_a_row_ = 0;
  int ban_warnings_in_a_row_ = 0;
  std::string last_fault_;
  Pause pause_;
  std::optional<Halt> halt_;
  std::optional<std::string> session_;
};

}  // namespace saunter
