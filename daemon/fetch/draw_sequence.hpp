#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "adapters/adapter.hpp"
#include "daemon/fetch/ledger.hpp"
#include "daemon/fetch/position_map.hpp"
#include "storage/cache/response_cache.hpp"

namespace saunter {

// An endless sequence of uniformly drawn accounts. Attempt n tries a position of the id space that depends only on
// the random seed and n, so the sequence can be rebuilt from the cache.
class DrawSequence {
 public:
  DrawSequence(CachedGraph& graph, PositionMap& positions, std::uint64_t seed)
      : graph_(graph), positions_(positions), seed_(seed) {}

  std::optional<AccountKey> at(std::uint64_t number);
  void want_no_more() { wanted_ = 0; }
  DrawTally tally() const { return {size_, attempts_, drawn_.size()}; }

  // For the numbers asked for since the last call: notes the positions to try, and returns the profiles to look up.
  std::vector<AccountKey> look_ahead(const Traits& traits, const Ledger& ledger);

 private:
  std::uint64_t position_of(std::uint64_t attempt) const;
  bool knows_size();
  void refuse_barren_ranges(const Traits& traits) const;

  CachedGraph& graph_;
  PositionMap& positions_;
  std::uint64_t seed_;
  std::uint64_t size_ = 0;
  std::uint64_t attempts_ = 0;  // those whose outcome is settled
  std::deque<AccountKey> drawn_;
  std::uint64_t wanted_ = 0;
};

}  // namespace saunter
