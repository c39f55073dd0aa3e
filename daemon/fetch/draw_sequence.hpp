#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "adapters/adapter.hpp"
#include "daemon/fetch/ledger.hpp"
#include "storage/cache/response_cache.hpp"

namespace saunter {

// An endless sequence of uniformly drawn accounts. Attempt n tries a position of the id space that depends only on
// the random seed and n, so the sequence can be rebuilt from the cache.
class DrawSequence {
 public:
  // What has to be fetched before more accounts can be drawn.
  struct Wants {
    std::vector<AccountKey> profiles;
    std::vector<std::uint64_t> positions;
    bool extent = false;
  };

  // Without `ranges`, the id space runs from 0 to the top that the cache knows.
  DrawSequence(ResponseCache& cache, std::vector<IdRange> ranges, std::uint64_t seed);

  std::optional<AccountKey> at(std::uint64_t number);
  // For the numbers asked for since the last call.
  Wants wants(const Traits& traits, const Ledger& ledger);

 private:
  std::uint64_t position_of(std::uint64_t attempt) const;
  bool knows_ranges();
  void refuse_barren_ranges(const Traits& traits) const;

  ResponseCache& cache_;
  std::uint64_t seed_;
  std::vector<IdRange> ranges_;
  std::uint64_t positions_ = 0;
  std::uint64_t attempts_ = 0;  // those whose outcome is settled
  std::deque<AccountKey> drawn_;
  std::uint64_t wanted_ = 0;
};

}  // namespace saunter
