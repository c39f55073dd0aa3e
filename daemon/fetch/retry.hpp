#pragma once

#include <deque>
#include <map>
#include <optional>

#include "daemon/fetch/job.hpp"

namespace saunter {

// Tells an outage, which is waited out for as long as it lasts, from accounts that fail while others are answered. The
// evidence is a witness: a later request to the same route that was answered. Where none comes by itself, a canary is
// sent. Such accounts are waited for too, one for a while and several for hours, since giving up changes the sample.
class RetryPolicy {
 public:
  enum class Verdict : std::uint8_t { retry, split, give_up, ask_a_person };

  struct Failure {
    Ticket ticket{};
    Ticket next{};  // that the next request will get
    SteadyTime now;
    bool is_of_request = true;  // and not of the connection
    std::int64_t other_suspects = 0;
  };

  explicit RetryPolicy(FetchState& state) : state_(&state), queries_at_start_(state.ledger.total().queries) {}

  // While requests keep failing they go one at a time, and not before `resume_at`.
  bool in_outage() const { return failures_in_a_row_ >= 3; }
  SteadyTime resume_at() const { return resume_at_; }
  bool ever_answered() const { return ever_answered_; }

  bool needs_canary(const Job& job);

  void answered(const Job& job, Ticket ticket);
  Verdict failed(Job& job, const Failure& failure);
  // For a refusal that may be a proxy's mishap: whether it has gone on for too long to be one.
  bool refusal_lasts(const Job& job, const Failure& failure);
  void not_refused(const Job& job) { routes_[job.lane().route].refusals = 0; }

 private:
  struct Turns {
    SteadyTime last;
    Duration gap{0};
  };
  struct Route {
    Ticket answered{};  // the latest request that was
    int refusals = 0;   // in a row
    Ticket refusals_counted_up_to{};
    SteadyTime refused_since;
  };

  Verdict judge_suspect(Job& job, const Failure& failure);

  FetchState* state_;
  std::optional<std::int64_t> queries_at_start_;  // until an account is given up
  std::map<std::string_view, Route> routes_;
  Turns turns_;                           // of the suspects
  std::deque<std::int64_t> given_up_at_;  // after so many queries
  int failures_in_a_row_ = 0;
  Ticket counted_up_to_{};
  SteadyTime resume_at_;
  bool ever_answered_ = false;
};

}  // namespace saunter
