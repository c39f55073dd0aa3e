#pragma once

#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "daemon/fetch/job.hpp"
#include "daemon/fetch/jobs/canaries.hpp"
#include "daemon/fetch/jobs/paging.hpp"

namespace saunter {

// A job that brings a profile for each of its items, and is cut into batches. `Kind` is the class that derives from it.
template <class Kind, class Item>
class BatchJob : public Job {
 public:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): it is abstract, and its kinds inherit this
  BatchJob(FetchState& state, Question asked, std::vector<Item> items)
      : Job(state, std::move(asked)), items_(std::move(items)) {}

  // Batches are cut from the end, and the first items should go first.
  static void add_to(JobList& list, const Question& asked, std::span<const Item> items) {
    if (!items.empty())
      list.jobs.push_back(std::make_unique<Kind>(list.state, asked, std::vector(items.rbegin(), items.rend())));
  }

  std::size_t size() const final { return items_.size(); }
  std::unique_ptr<Job> canary(std::int64_t wanted, std::uint64_t choice) const override {
    return profile_canary(state_, wanted, choice);
  }

  Surprise assess(const Answer& answer) const override {
    const auto& found = std::get<Profiles>(answer);
    const CostModel& costs = state_.traits().costs;
    const auto* look_up = question.as<LookUp>();
    const auto if_blank =
        look_up != nullptr && look_up->are_tied && !is_seed() ? Surprise::Level::gross : Surprise::Level::blank;
    const Surprise surprise = surprise_at(found.accounts, if_blank, !question.is<Probe>() || costs.probes_carry_counts);
    if (!costs.profile_carries_lists || surprise.level != Surprise::Level::none) return surprise;
    return found.accounts.at(0).state == AccountState::ok ? surprise_at_whole_lists(found) : Surprise{};
  }

  std::unique_ptr<Job> split_off(std::size_t count) final {
    invariant(count > 0 && count < items_.size(), "a split leaves items on both sides");
    question.cursor.clear();
    const auto first = items_.end() - static_cast<std::ptrdiff_t>(count);
    auto part = std::make_unique<Kind>(state_, question, std::vector(first, items_.end()));
    items_.erase(first, items_.end());
    part->trouble = trouble;
    return part;
  }

  bool take(Answer answer, const Receipt& receipt) final {
    auto& found = std::get<Profiles>(answer);
    found.accounts.resize(items_.size(), {.state = AccountState::missing});
    for (std::size_t i = 0; i < items_.size(); ++i) {
      AccountRecord& record = found.accounts[i];
      // Asking again would bring no counts either.
      if (question.is<LookUp>() && record.state == AccountState::ok && !record.counts)
        record.state = AccountState::unreachable;
      const auto counts = record.state == AccountState::ok ? record.counts : std::nullopt;
      const AccountKey account = store(i, std::move(record), receipt.now.wall);
      if (counts && account != no_account && state_.traits().costs.profile_carries_lists) {
        store_whole_lists(state_, account, *counts, found, receipt.now.wall);
      }
    }
    state_.ledger.add(receipt.endpoint, {.queries = std::ssize(items_)});
    return true;
  }

  void give_up(AccountState state, const Receipt& receipt) final {
    take(Profiles{std::vector(items_.size(), AccountRecord{.state = state})}, receipt);
  }

 protected:
  // No reply has shown that a seed exists.
  virtual bool is_seed() const { return false; }
  // Stores what was found for the item at this index, and returns its account or `no_account`.
  virtual AccountKey store(std::size_t index, AccountRecord record, WallTime now) = 0;

  AccountKey store_if_somebody(AccountRecord record, WallTime now) {
    const bool is_nobody = record.id.empty() || record.state == AccountState::missing;
    return is_nobody ? no_account : state_.cache.put_account(std::move(record), now);
  }

  std::vector<Item> items_;
};

}  // namespace saunter
