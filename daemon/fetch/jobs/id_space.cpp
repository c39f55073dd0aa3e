#include "daemon/fetch/jobs/batch_job.hpp"
#include "daemon/fetch/needs.hpp"

namespace saunter {
namespace {

// Finds who stands at positions of the id space.
class ProbeJob final : public BatchJob<ProbeJob, std::uint64_t> {
 public:
  using BatchJob::BatchJob;

  Lane lane() const override { return {"probes", question.kind.index()}; }
  std::unique_ptr<Job> canary(std::int64_t wanted, std::uint64_t choice) const override {
    return probe_canary(state_, wanted, choice);
  }
  std::size_t batch_size() const override { return state_.traits().costs.probe_batch; }
  void prepare(std::int64_t /*most_records*/) override { question.kind = Probe{items_, !state_.follows_ties}; }

 private:
  AccountKey store(std::size_t index, AccountRecord record, WallTime now) override {
    const bool is_proof =
        state_.traits().costs.probes_carry_counts ? has_follows(record) : record.state == AccountState::ok;
    if (is_proof && !state_.traits().positions_are_ids) state_.cache.put_proven_place(false, {items_[index], 1});
    const AccountKey account = store_if_somebody(std::move(record), now);
    state_.cache.put_probe(items_[index], account);
    return account;
  }
};

// Reads a run of the register's positions.
class RunJob final : public Job {
 public:
  RunJob(FetchState& state, const RegisterBlock& block)
      : Job(state, {ReadRegister{}}), block_(block), run_(state.cache.register_run(block)) {}

  Lane lane() const override { return {"register", question.kind.index()}; }

  void prepare(std::int64_t /*most_records*/) override {
    question.kind = ReadRegister{block_.first + run_.positions_read, block_.count - run_.positions_read};
  }

  std::unique_ptr<Job> canary(std::int64_t /*wanted*/, std::uint64_t choice) const override {
    return register_canary(state_, choice);
  }

  Surprise assess(const Answer& answer) const override {
    const auto& page = std::get<RegisterPage>(answer);
    if (page.is_blank) return {Surprise::Level::gross};
    const bool lacks_counts = state_.traits().costs.register_costs.carries_counts && has_blank_counts(page.accounts);
    return lacks_counts ? Surprise{.level = Surprise::Level::blank, .gist = 1} : Surprise{.proves = 1};
  }

  bool take(Answer answer, const Receipt& receipt) override {
    const auto [first, count] = *question.as<ReadRegister>();
    if (assess(answer).proves > 0) state_.cache.put_proven_place(true, {first, count});
    auto& page = std::get<RegisterPage>(answer);
    invariant(page.positions > 0, "a page of the register gets on");
    for (const AccountKey member : state_.cache.put_accounts(std::move(page.accounts), receipt.now.wall)) {
      if (std::ranges::count(run_.members, member) == 0) run_.members.push_back(member);
    }
    run_.positions_read += page.positions;
    state_.cache.put_register_run(block_, run_);
    if (run_.positions_read < block_.count) return false;
    state_.ledger.add(receipt.endpoint, {.queries = 1});
    return true;
  }

 private:
  RegisterBlock block_;
  RegisterRun run_;
};

// Finds where the id space or the register ends.
class ExtentJob final : public Job {
 public:
  using Job::Job;

  Lane lane() const override { return {"extent", question.kind.index()}; }
  bool take(Answer answer, const Receipt& /*receipt*/) override {
    const std::uint64_t top = std::get<TopPosition>(answer).position;
    if (question.as<Extent>()->of_register) {
      state_.cache.put_register_size(top + 1);
    } else {
      state_.cache.put_top_position(top);
    }
    return true;
  }
};

}  // namespace

Need need_positions(std::vector<std::uint64_t> positions) {
  return [positions = std::move(positions)](JobList& list) {
    ProbeJob::add_to(list, {Probe{}}, list.affordable(positions));
  };
}

Need need_runs(std::vector<RegisterBlock> runs) {
  return [runs = std::move(runs)](JobList& list) {
    for (const RegisterBlock& run : list.affordable(runs))
      list.jobs.push_back(std::make_unique<RunJob>(list.state, run));
  };
}

Need need_extent(Extent of) {
  return [of](JobList& list) { list.jobs.push_back(std::make_unique<ExtentJob>(list.state, Question{of})); };
}

}  // namespace saunter
