#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bits.hpp"
#include "sampling/graph/account.hpp"

namespace saunter {

// What one unit of a sample stands for, be it an account, a follow or a followed-up account. Every estimate is
// computed from these. Replicates are a JK1 jackknife: each leaves out one independent part of the crawl.
struct RowWeight {
  double whole = 0;
  std::span<const float> replicates;
};

// A row for each of some accounts.
struct WeightedRows {
  std::vector<AccountKey> accounts;  // ascending
  std::vector<double> weight;
  std::size_t replicates = 0;
  std::vector<float> replicate_weight;  // `replicates` values for each row

  std::size_t size() const { return accounts.size(); }
  RowWeight operator[](std::size_t row) const {
    return {weight[row], std::span{replicate_weight}.subspan(row * replicates, replicates)};
  }
  std::span<float> replicates_of(std::size_t row) {
    return std::span{replicate_weight}.subspan(row * replicates, replicates);
  }
  // Drops the rows without weight, and scales the whole and each replicate to sum to 1. Replicates are dropped if one
  // is empty.
  void normalise();
};

// A set of accounts that, once sealed, gives each its row in order of key. It takes under two bits a key.
class RowIndex {
 public:
  // Whether the account is new to the set.
  bool insert(AccountKey account) {
    const std::size_t word = index_of(account) / 64;
    if (word >= words_.size()) words_.resize(word + 1);
    if ((words_[word] & bit_of(account)) != 0) return false;
    words_[word] |= bit_of(account);
    ++size_;
    return true;
  }
  bool contains(AccountKey account) const {
    return index_of(account) / 64 < words_.size() && (words_[index_of(account) / 64] & bit_of(account)) != 0;
  }
  std::size_t size() const { return size_; }
  // Gives a row of zeros for each account.
  WeightedRows seal(std::size_t replicates);
  std::optional<std::size_t> row(AccountKey account) const {
    const std::size_t word = index_of(account) / 64;
    if (!contains(account)) return std::nullopt;
    return rows_before_[word] + count_ones(words_[word] & (bit_of(account) - 1));
  }

 private:
  static std::uint64_t bit_of(AccountKey account) { return std::uint64_t{1} << index_of(account) % 64; }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> rows_before_;
  std::size_t size_ = 0;
};

}  // namespace saunter
