#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/block_vector.hpp"
#include "sampling/graph/account.hpp"

namespace saunter {

// Finds an account by the mark of its id, in 10 bytes each. An index in SQLite would rewrite a random page for every
// new account, and a general hash table takes twice the memory, and holds two copies while it grows. This one splits
// one chain at a time (linear hashing: Litwin 1980), so it never pauses either.
//
// It compares the low 62 bits of marks. Among ten million accounts, two share those in one crawl of 92,000.
class AccountIndex {
 public:
  // An account's key is the index of its mark.
  explicit AccountIndex(BlockVector<std::uint64_t> marks = {});

  std::optional<AccountKey> find(std::uint64_t mark) const;
  // Makes the search for these marks quick, by waiting for memory on behalf of all at once.
  void prefetch(std::span<const std::uint64_t> marks) const;
  AccountKey add(std::uint64_t mark);

 private:
  struct Chain {
    std::size_t number;
    std::uint64_t link_mask;
  };

  Chain chain_of(std::uint64_t mark) const;
  void link(std::size_t key, std::uint64_t mark);
  void split_next_chain();

  // A link is a key plus 1, and 0 ends a chain. There is a chain for every two accounts.
  BlockVector<std::uint32_t> first_links_;
  // By key: the mark times 4. Its chain's number implies its low bits, so the next link is kept there instead.
  BlockVector<std::uint64_t> entries_;
};

}  // namespace saunter
