#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <optional>
#include <vector>

#include "daemon/fetch/ledger.hpp"
#include "daemon/fetch/needs.hpp"
#include "storage/cache/response_cache.hpp"

namespace saunter {

// An endless sequence of uniformly drawn accounts. Attempt n tries a position of the id space that depends only on
// the random seed and n, so the sequence can be rebuilt from the cache.
class DrawSequence {
 public:
  DrawSequence(const SQLite::Database& db, ResponseCache& cache, std::vector<IdRange> ranges, std::uint64_t seed);

  std::optional<AccountKey> at(std::uint64_t place);
  // Adds what would bring the places asked for since the last call.
  void add_needs(Needs& needs, const Traits& traits, const Ledger& ledger);

  void learn_extent(std::uint64_t highest_position);
  void learn_position(std::uint64_t position, AccountKey account);

 private:
  std::uint64_t position_of(std::uint64_t attempt) const;
  void use_ranges(std::vector<IdRange> ranges);
  void refuse_barren_ranges(const Traits& traits) const;

  ResponseCache& cache_;
  std::uint64_t seed_;
  std::vector<IdRange> ranges_;
  std::uint64_t positions_ = 0;
  boost::unordered_flat_map<std::uint64_t, AccountKey> probed_;  // by the mark of the position
  std::uint64_t attempts_ = 0;                                   // those whose outcome is settled
  std::deque<AccountKey> drawn_;
  std::uint64_t wanted_ = 0;
};

}  // namespace saunter
