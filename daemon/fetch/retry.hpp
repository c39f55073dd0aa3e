#pragma once

#include <map>

#include "daemon/fetch/job.hpp"

namespace saunter {

// Tells an outage, which is waited out for as long as it lasts, from an account that fails alone, which is given up;
// and an empty list from a server that has begun to answer every list with nothing. The evidence is a witness: a
// later request to the same route that was answered. Where none comes by itself, a canary is sent.
class RetryPolicy {
 public:
  enum class Verdict : std::uint8_t { retry, split, give_up };

  // While requests keep failing they go one at a time, and not before `resume_at`.
  bool in_outage() const { return failures_in_a_row_ >= 3; }
  SteadyTime resume_at() const { return resume_at_; }
  bool ever_answered() const { return ever_answered_; }

  bool needs_canary(const Job& job);

  // `next` is the ticket that the next request will get.
  void answered(const Job& job, Ticket ticket, bool had_entries);
  Verdict failed(Job& job, Ticket ticket, Ticket next, bool reached_server, SteadyTime now);
  // For a list that came back empty against its count: whether that is now to be believed.
  bool believe_empty(Job& job, bool is_short, Ticket next, SteadyTime now);

 private:
  struct Route {
    Ticket answered{};      // the latest request that was
    Ticket with_entries{};  // the same, of those that brought entries
  };

  std::map<std::string_view, Route> routes_;
  int failures_in_a_row_ = 0;
  Ticket counted_up_to_{};
  SteadyTime resume_at_;
  bool ever_answered_ = false;
  int true_small_empties_ = 0;
  bool last_list_was_doubted_ = false;
};

}  // namespace saunter
