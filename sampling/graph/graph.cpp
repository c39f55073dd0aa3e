#include "sampling/graph/graph.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/errors.hpp"
#include "base/invariant.hpp"

namespace saunter {

Graph::Graph(std::vector<std::uint64_t> ids, std::vector<Follow> follows, bool mutual)
    : ids_(std::move(ids)), offsets_(2 * ids_.size() + 1) {
  invariant(std::ranges::is_sorted(ids_), "a graph's ids ascend");
  if (follows.size() > std::numeric_limits<std::uint32_t>::max() / 4) {
    throw UsageError("a graph can have at most 1,000 million follows");
  }
  const auto each_slot = [&](auto take) {
    for (const auto [source, target] : follows) {
      if (source == target) continue;
      take(2 * index_of(target), source);
      take(2 * index_of(source) + 1, target);
      if (!mutual) continue;
      take(2 * index_of(source), target);
      take(2 * index_of(target) + 1, source);
    }
  };
  each_slot([&](std::size_t list, AccountKey) { ++offsets_[list]; });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  slots_.resize(offsets_.back());
  each_slot([&](std::size_t list, AccountKey member) { slots_[--offsets_[list]] = member; });

  std::uint32_t kept = 0;
  for (std::size_t list = 0; list + 1 < offsets_.size(); ++list) {
    const auto first = slots_.begin() + offsets_[list];
    const auto last = slots_.begin() + offsets_[list + 1];
    std::sort(first, last);
    offsets_[list] = kept;
    std::for_each(first, std::unique(first, last), [&](AccountKey member) { slots_[kept++] = member; });
  }
  offsets_.back() = kept;
  slots_.resize(kept);
}

std::optional<AccountKey> Graph::find(std::uint64_t id) const {
  if (ids_.empty()) return std::nullopt;
  // Most graphs number their accounts without gaps.
  if (const auto guess = id - ids_.front(); guess < ids_.size() && ids_[guess] == id) return key_at(guess);
  const auto found = std::ranges::lower_bound(ids_, id);
  if (found == ids_.end() || *found != id) return std::nullopt;
  return key_at(static_cast<std::size_t>(found - ids_.begin()));
}

std::uint32_t Graph::stated(AccountKey account, Direction direction) const {
  auto count = static_cast<std::int64_t>(list(account, direction).size());
  if (!count_errors.empty()) count += count_errors[2 * index_of(account) + static_cast<std::size_t>(direction)];
  return static_cast<std::uint32_t>(std::max<std::int64_t>(count, 0));
}

}  // namespace saunter
