#include <algorithm>

#include "base/random.hpp"
#include "daemon/fetch/jobs/batch_job.hpp"
#include "daemon/fetch/needs.hpp"

namespace saunter {
namespace {

// Completes accounts that the cache knows by name.
class ProfileJob final : public BatchJob<ProfileJob, AccountKey> {
 public:
  using BatchJob::BatchJob;

  std::size_t batch_size() const override { return state_.traits().costs.batch_size; }
  void prepare(std::int64_t /*most_records*/) override {
    // Names are read from disk, so only anew after a split.
    if (names().size() == items_.size()) return;
    names().clear();
    for (const AccountKey item : items_) {
      StoredAccount account = state_.cache.account(item);
      names().push_back({std::move(account.id), std::move(account.handle)});
    }
  }

 private:
  std::vector<Subject>& names() { return std::get<LookUp>(question.kind).accounts; }

  AccountKey store(std::size_t index, AccountRecord record, WallTime now) override {
    record.id = names()[index].id;
    state_.cache.put_profile(items_[index], std::move(record), now);
    return items_[index];
  }
};

using PlacedSeed = std::pair<std::uint64_t, Reference>;

// Finds the accounts that seeds name, either all by id or all by handle.
class SeedJob final : public BatchJob<SeedJob, PlacedSeed> {
 public:
  using BatchJob::BatchJob;

  std::size_t batch_size() const override {
    return question.is<Resolve>() ? state_.traits().resolve_batch : state_.traits().costs.batch_size;
  }
  void prepare(std::int64_t /*most_records*/) override {
    LookUp by_id;
    Resolve by_handle;
    for (const auto& [place, seed] : items_) {
      by_id.accounts.push_back({.id = seed.text});
      by_handle.handles.push_back(seed.text);
    }
    question.kind = question.is<Resolve>() ? Question::Kind{by_handle} : by_id;
  }

 private:
  bool is_seed() const override { return true; }
  AccountKey store(std::size_t index, AccountRecord record, WallTime now) override {
    const AccountKey account = store_if_somebody(std::move(record), now);
    state_.cache.put_seed(items_[index].first, account);
    return account;
  }
};

}  // namespace

Need need_profiles(std::vector<AccountKey> accounts, bool are_tied) {
  return [accounts = std::move(accounts), are_tied](JobList& list) {
    const auto affordable = list.affordable(accounts);
    std::vector<AccountKey> mixed(affordable.begin(), affordable.end());
    // A register's junk comes in bursts. Spread among real accounts, it makes no batch look like a false reply.
    if (!list.state.follows_ties)
      std::ranges::sort(mixed, {}, [](AccountKey account) { return Rng{index_of(account)}.next(); });
    ProfileJob::add_to(list, {LookUp{.are_tied = are_tied && list.state.follows_ties}}, mixed);
  };
}

Need need_seeds(std::vector<PlacedSeed> seeds) {
  return [seeds = std::move(seeds)](JobList& list) {
    std::vector<PlacedSeed> by_id, by_handle;
    for (const PlacedSeed& seed : list.affordable(seeds))
      (seed.second.kind == Reference::Kind::id ? by_id : by_handle).push_back(seed);
    SeedJob::add_to(list, {LookUp{}}, by_id);
    SeedJob::add_to(list, {Resolve{}}, by_handle);
  };
}

}  // namespace saunter
