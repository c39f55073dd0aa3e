#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sampling/weights.hpp"

namespace saunter {

inline constexpr std::size_t most_replicates = 16;

// A set of accounts that, once sealed, gives each its row in order of key. It takes under two bits a key.
class RowIndex {
 public:
  // Whether the account is new to the set.
  bool insert(AccountKey account);
  std::size_t size() const { return size_; }
  // Gives `weights` a row of zeros for each account, with no more replicates than there are independent parts.
  void seal(Weights& weights, std::size_t parts);
  std::optional<std::size_t> row(AccountKey account) const;

 private:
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
  std::optional<Estimate> as_share() const;
  // The interval is symmetric in the logarithm, and never goes below the accounts that were seen.
  std::optional<Estimate> as_size(std::size_t seen) const;
};

}  // namespace saunter
