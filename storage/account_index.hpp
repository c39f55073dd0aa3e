#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "sampling/account.hpp"

namespace saunter {

// Finds an account by the 64-bit mark of its id, in 13 to 18 bytes each. An index in SQLite would rewrite a random
// page for every new account, and a general hash table would hold its old and new arrays at once while it grows.
// Among ten million accounts, two share a mark in one crawl of 370,000.
class AccountIndex {
 public:
  // An account's key is the place of its mark.
  explicit AccountIndex(std::deque<std::uint64_t> marks = {});

  std::optional<AccountKey> find(std::uint64_t mark) const;
  AccountKey add(std::uint64_t mark);
  std::uint64_t mark(AccountKey account) const { return marks_[index_of(account)]; }

 private:
  bool is_crowded() const { return 5 * marks_.size() >= 4 * slots_.size(); }
  std::uint32_t tag_of(std::uint64_t mark) const { return static_cast<std::uint32_t>(mark >> 32) & ~mask_; }
  void place(std::uint64_t mark, std::size_t key);
  void rebuild();

  std::deque<std::uint64_t> marks_;
  // Open addressing. 0 is free; else the bits under `mask_` are a key plus 1, and the others are from its mark.
  std::vector<std::uint32_t> slots_;
  std::uint32_t mask_ = 0;
};

}  // namespace saunter
