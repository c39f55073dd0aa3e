#pragma once

#include <cstdint>
#include <vector>

#include "sampling/walks/archive.hpp"
#include "sampling/walks/metropolis/mhrw.hpp"
#include "sampling/walks/plan.hpp"

namespace saunter {

// What this walk has asked for, and in which epoch. The cache may hold more, but that depends on timing.
class KnownAccounts {
 public:
  explicit KnownAccounts(const Plan& plan)
      : profile_carries_lists_(plan.profile_carries_lists), lists_carry_counts_(plan.lists_carry_counts) {}

  // Returns whether the account is new.
  bool learn(const Inquiry& inquiry) {
    if (index_of(inquiry.account) >= marks_.size()) marks_.resize(index_of(inquiry.account) + 1);
    std::uint8_t& mark = marks_[index_of(inquiry.account)];
    const bool is_new = mark == 0;
    if (is_new) {
      mark = epoch_;
      queries_ += profile_carries_lists_ || !lists_carry_counts_ ? 1 : 0;
    }
    if (inquiry.list && (mark & listed) == 0) {
      mark |= listed;
      queries_ += profile_carries_lists_ ? 0 : 1;
    }
    return is_new;
  }

  bool knows(AccountKey account) const { return epoch_of(account) != 0; }
  bool knew_before_this_epoch(AccountKey account) const { return knows(account) && epoch_of(account) < epoch_; }
  std::int64_t queries() const { return queries_; }

  bool queries_have_doubled() const { return queries_ >= 2 * epoch_queries_ && queries_ > epoch_queries_; }
  void begin_epoch() {
    ++epoch_;
    epoch_queries_ = queries_;
  }

  void archive(Archive& archive) { archive(marks_, queries_, epoch_queries_, epoch_); }

 private:
  static constexpr std::uint8_t listed = 0x80;  // the other bits hold the epoch, and doubling allows only 64 of those

  std::uint8_t epoch_of(AccountKey account) const {
    return index_of(account) < marks_.size() ? marks_[index_of(account)] & (listed - 1) : 0;
  }

  bool profile_carries_lists_;
  bool lists_carry_counts_;
  std::vector<std::uint8_t> marks_;
  std::int64_t queries_ = 0;
  std::int64_t epoch_queries_ = 0;
  std::uint8_t epoch_ = 1;
};

}  // namespace saunter
