#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "adapters/adapter.hpp"
#include "daemon/fetch/needs.hpp"
#include "storage/cache/response_cache.hpp"

namespace saunter {

// Who stands at the positions that accounts are drawn from, as far as the cache knows. What it lacks is noted.
class PositionMap {
 public:
  // The positions are those of the register if `in_runs`. Otherwise they are probed: `ranges` end to end or, without
  // any, the id space from 0 to its top.
  PositionMap(ResponseCache& cache, bool in_runs, std::vector<IdRange> ranges)
      : cache_(&cache), in_runs_(in_runs), ranges_(std::move(ranges)) {}

  std::optional<std::uint64_t> size();
  std::optional<std::vector<AccountKey>> entries(const RegisterBlock& block);
  // `no_account` for nobody. It notes nothing.
  std::optional<AccountKey> known_at(std::uint64_t position);

  bool lacks_anything() const { return lacks_size_ || !noted_.empty(); }
  std::vector<Need> take_needs();

 private:
  std::uint64_t id_at(std::uint64_t position) const;

  ResponseCache* cache_;
  bool in_runs_;
  std::vector<IdRange> ranges_;
  bool lacks_size_ = false;
  std::vector<std::uint64_t> lacking_probes_;
  std::vector<RegisterBlock> lacking_runs_;
  std::set<RegisterBlock> noted_;
};

}  // namespace saunter
