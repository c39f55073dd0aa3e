#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sampling/graph/account.hpp"

namespace saunter {

// All that weighing needs to know of a survey's choices. Its visits are the drawn accounts, block by block.
struct SurveyRecord {
  struct Block {
    std::uint64_t first = 0;  // position
    std::uint64_t positions = 0;
    std::uint64_t register_size = 0;
    std::uint64_t visits = 0;  // of this block and all before it
  };
  // An account whose lists were read, or that was found in them.
  struct Account {
    AccountKey account;
    double chance = 0;         // that its lists were read once it was drawn; 0 for one that was found
    std::uint64_t visits = 0;  // before this was known
  };

  std::vector<Block> blocks;
  std::vector<Account> accounts;

  bool empty() const { return blocks.empty() && accounts.empty(); }
  std::int64_t count_found() const { return std::ranges::count(accounts, 0.0, &Account::chance); }
  // Those whose accounts are all among so many visits.
  std::span<const Block> blocks_within(std::size_t visits) const {
    return {blocks.begin(), std::ranges::upper_bound(blocks, visits, {}, &Block::visits)};
  }
};

inline double share_of_register(std::span<const SurveyRecord::Block> blocks) {
  std::uint64_t positions = 0;
  for (const SurveyRecord::Block& block : blocks) positions += block.positions;
  return blocks.empty() ? 0 : static_cast<double>(positions) / static_cast<double>(blocks[0].register_size);
}

}  // namespace saunter
