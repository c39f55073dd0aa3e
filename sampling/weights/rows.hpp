#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/bits.hpp"
#include "sampling/weights/weights.hpp"

namespace saunter {

inline constexpr std::size_t most_replicates = 16;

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
  std::size_t size() const { return size_; }
  // Gives `weights` a row of zeros for each account, with no more replicates than there are independent parts.
  void seal(Weights& weights, std::size_t parts);
  std::optional<std::size_t> row(AccountKey account) const {
    const std::size_t word = index_of(account) / 64;
    if (word >= words_.size() || (words_[word] & bit_of(account)) == 0) return std::nullopt;
    return rows_before_[word] + count_ones(words_[word] & (bit_of(account) - 1));
  }

 private:
  static std::uint64_t bit_of(AccountKey account) { return std::uint64_t{1} << index_of(account) % 64; }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> rows_before_;
  std::size_t size_ = 0;
};

// Drops the rows without weight, and scales the whole and each replicate to sum to 1. Replicates are dropped if one
// is empty.
void normalise(Weights& weights);

// A ratio of two totals, in the whole sample and then in each replicate.
struct RatioSums {
  std::vector<double> above;
  std::vector<double> below;

  explicit RatioSums(std::size_t replicates) : above(replicates + 1), below(replicates + 1) {}
  // Where the replicates do not differ, only the number of observations says how much was seen.
  std::optional<Estimate> as_share(std::size_t observations) const;
  // The interval is symmetric in the logarithm, and never goes below the accounts that were seen.
  std::optional<Estimate> as_size(std::size_t seen) const;
};

}  // namespace saunter
