#pragma once

#include "daemon/fetch/job.hpp"

namespace saunter {

// Logs in, or else polls the quota. It is asked again for as long as either is due.
class Chore final : public Job {
 public:
  explicit Chore(FetchState& state) : Job(state, {LogIn{}}) { role = Role::chore; }

  static bool is_due(FetchState& state, SteadyTime now) {
    return state.adapter->needs_login() || state.quota.needs_poll(now);
  }

  Lane lane() const override { return {"chores", question.kind.index()}; }
  void prepare(std::int64_t /*most_records*/) override {
    question = state_.adapter->needs_login() ? Question{LogIn{}} : Question{QuotaPoll{}};
  }
  bool take(Answer /*answer*/, const Receipt& receipt) override {
    if (question.is<QuotaPoll>()) state_.quota.polled(receipt.now.steady);
    return false;
  }
};

}  // namespace saunter
