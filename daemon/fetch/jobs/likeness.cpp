#include <cstdlib>

#include "daemon/fetch/jobs/batch_job.hpp"
#include "daemon/fetch/needs.hpp"

namespace saunter {
namespace {

struct Comparison {
  StoredAccount stored;
  std::size_t* alike = nullptr;
};

bool is_near(std::int64_t count, std::int64_t before) { return 5 * std::abs(count - before) <= before; }

// Compares profiles with those that are stored, and keeps nothing.
class LikenessJob final : public BatchJob<LikenessJob, Comparison> {
 public:
  using BatchJob::BatchJob;

  std::size_t batch_size() const override { return state_.traits().costs.batch_size; }
  void prepare(std::int64_t /*most_records*/) override {
    LookUp asked{.are_tied = false};
    for (const auto& [stored, alike] : items_) asked.accounts.push_back({stored.id, stored.handle});
    question.kind = asked;
  }
  Surprise assess(const Answer& /*answer*/) const override { return {}; }

 private:
  AccountKey store(std::size_t index, AccountRecord record, WallTime /*now*/) override {
    const auto& [stored, alike] = items_[index];
    const bool is_same = stored.created_at && record.created_at
                             ? *stored.created_at == std::chrono::floor<std::chrono::seconds>(*record.created_at)
                             : stored.handle == record.handle;
    if (is_same && record.counts && is_near(record.counts->followers, stored.counts.followers) &&
        is_near(record.counts->following, stored.counts.following))
      ++*alike;
    return no_account;
  }
};

}  // namespace

Need need_likeness(std::vector<AccountKey> accounts, std::size_t& alike) {
  return [accounts = std::move(accounts), &alike](JobList& list) {
    std::vector<Comparison> comparisons;
    comparisons.reserve(accounts.size());
    for (const AccountKey account : accounts) comparisons.push_back({list.state.cache.account(account), &alike});
    LikenessJob::add_to(list, {LookUp{}}, list.affordable(comparisons));
  };
}

}  // namespace saunter
