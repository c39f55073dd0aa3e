#include "daemon/fetch/jobs/batch_job.hpp"
#include "daemon/fetch/needs.hpp"

namespace saunter {
namespace {

// Finds who stands at positions of the id space.
class ProbeJob final : public BatchJob<ProbeJob, std::uint64_t> {
 public:
  using BatchJob::BatchJob;

  std::size_t batch_size() const override { return state_.traits().probe_batch; }
  void prepare(std::int64_t /*most_records*/) override { question.kind = Probe{items_}; }

 private:
  AccountKey store(std::size_t index, AccountRecord record, WallTime now) override {
    const AccountKey account = store_if_somebody(std::move(record), now);
    state_.cache.put_probe(items_[index], account);
    return account;
  }
};

// Finds where the id space ends.
class ExtentJob final : public Job {
 public:
  using Job::Job;

  Yield assess(const Answer& /*answer*/) const override { return Yield::nothing; }
  bool take(Answer answer, const Receipt& /*receipt*/) override {
    state_.cache.put_top_position(std::get<TopPosition>(answer).position);
    return true;
  }
};

}  // namespace

Need need_positions(std::vector<std::uint64_t> positions) {
  return [positions = std::move(positions)](JobList& list) {
    ProbeJob::add_to(list, {Probe{}}, list.affordable(positions));
  };
}

Need need_extent() {
  return [](JobList& list) { list.jobs.push_back(std::make_unique<ExtentJob>(list.state, Question{Extent{}})); };
}

}  // namespace saunter
