#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>

#include "daemon/fetch/collector.hpp"
#include "daemon/fetch/halt.hpp"
#include "daemon/fetch/quota.hpp"
#include "daemon/fetch/retry.hpp"

namespace saunter {

struct Outgoing {
  Ticket ticket;
  const HttpRequest* request;  // lasts until its arrival is received
};

// Decides which requests leave when, and what becomes of each reply. It never waits, and writes nothing itself.
class Scheduler {
 public:
  struct Limits {
    std::optional<double> requests_per_second;
    std::optional<std::uint32_t> max_parallel;
    std::optional<int> most_failures;  // in a row, before giving up the whole run; empty: wait out any outage
  };

  // Why nothing is being sent.
  struct Pause {
    SteadyTime until = never;
    std::string reason;
    bool for_quota = false;
  };

  Scheduler(std::unique_ptr<Adapter> adapter, Collector& collector, Ledger& ledger, const Limits& limits);

  const Adapter& adapter() const { return *adapter_; }
  void replace_adapter(std::unique_ptr<Adapter> adapter) { adapter_ = std::move(adapter); }
  Quota& quota() { return quota_; }

  void add(std::list<Job> jobs) { waiting_.splice(waiting_.end(), jobs); }
  bool has_work() const { return !waiting_.empty() || in_flight(); }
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
  const std::optional<Halt>& halted() const { return halt_; }
  std::optional<std::string> take_session() { return std::exchange(session_, std::nullopt); }

 private:
  struct Flight {
    Job job;
    Call call;
    Quota::Permit permit;
  };
  using Place = std::list<Job>::iterator;

  bool has_room() const;
  bool dispatch_chore(SteadyTime now, std::vector<Outgoing>& outgoing);
  bool launch(Place& place, SteadyTime now, std::vector<Outgoing>& outgoing);
  void launch_canary(Place place, SteadyTime now, std::vector<Outgoing>& outgoing);
  std::optional<Call> affordable_call(Place& place);
  void pause_until(SteadyTime until, std::string_view reason, bool for_quota = false);

  void refund(const Flight& flight);
  void read_reply(Flight& flight, const Arrival& arrival, Now now);
  void on_answer(Flight& flight, Ticket ticket, Answer answer, Now now);
  void on_fault(Flight& flight, Ticket ticket, const std::string& reason, bool reached_server, Now now);
  void ask_again(Flight& flight, Ticket ticket, int most_repeats, Now now);

  std::unique_ptr<Adapter> adapter_;
  Collector& collector_;
  Ledger& ledger_;
  Limits limits_;
  Quota quota_;
  RetryPolicy retry_;
  std::list<Job> waiting_;
  std::map<Ticket, Flight> flights_;
  Ticket next_ticket_{1};
  int failures_in_a_row_ = 0;
  std::string last_fault_;
  Pause pause_;
  std::optional<Halt> halt_;
  std::optional<std::string> session_;
};

}  // namespace saunter
