#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <deque>
#include <optional>

#include "sampling/account.hpp"

namespace saunter {

// Finds an account by the 64-bit mark of its id, in about 16 bytes each. An index in SQLite would rewrite a random
// page for every new account. Among ten million accounts, two share a mark in one crawl of 370,000.
class AccountIndex {
 public:
  AccountIndex() : keys_(0, Hash{&marks_}, Equal{&marks_}) {}
  AccountIndex(const AccountIndex&) = delete;
  AccountIndex& operator=(const AccountIndex&) = delete;

  std::optional<AccountKey> find(std::uint64_t mark) const {
    const auto found = keys_.find(mark);
    return found == keys_.end() ? std::nullopt : std::optional{*found};
  }
  AccountKey add(std::uint64_t mark) {
    marks_.push_back(mark);
    keys_.insert(key_at(marks_.size() - 1));
    return key_at(marks_.size() - 1);
  }
  std::uint64_t mark(AccountKey account) const { return marks_[index_of(account)]; }
  void reserve(std::size_t accounts) { keys_.reserve(accounts); }

 private:
  struct Hash {
    using is_transparent = void;
    using is_avalanching = void;
    const std::deque<std::uint64_t>* marks;
    std::size_t operator()(std::uint64_t mark) const { return mark; }
    std::size_t operator()(AccountKey account) const { return (*marks)[index_of(account)]; }
  };
  struct Equal {
    using is_transparent = void;
    const std::deque<std::uint64_t>* marks;
    bool operator()(AccountKey a, AccountKey b) const { return a == b; }
    bool operator()(std::uint64_t mark, AccountKey account) const { return mark == (*marks)[index_of(account)]; }
  };

  std::deque<std::uint64_t> marks_;
  boost::unordered_flat_set<AccountKey, Hash, Equal> keys_;
};

}  // namespace saunter
