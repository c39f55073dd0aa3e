#include "daemon/fetch/position_map.hpp"

#include <utility>

namespace saunter {

std::optional<std::uint64_t> PositionMap::size() {
  if (const auto top = cache_->top_position(); top && ranges_.empty()) ranges_ = {{0, *top}};
  std::optional<std::uint64_t> positions;
  for (const IdRange& range : ranges_) positions = positions.value_or(0) + range.last - range.first + 1;
  if (in_runs_) positions = cache_->register_size();
  lacks_size_ = !positions;
  return positions;
}

std::uint64_t PositionMap::id_at(std::uint64_t position) const {
  auto range = ranges_.begin();
  for (; position > range->last - range->first; ++range) position -= range->last - range->first + 1;
  return range->first + position;
}

std::optional<AccountKey> PositionMap::known_at(std::uint64_t position) {
  if (!in_runs_) return cache_->probed(id_at(position));
  const RegisterRun run = cache_->register_run({position, 1});
  if (run.positions_read == 0) return std::nullopt;
  return run.members.empty() ? no_account : run.members.front();
}

std::optional<std::vector<AccountKey>> PositionMap::entries(const RegisterBlock& block) {
  if (!size()) return std::nullopt;
  if (in_runs_) {
    RegisterRun run = cache_->register_run(block);
    if (run.positions_read >= block.count) return std::move(run.members);
    if (noted_.insert(block).second) lacking_runs_.push_back(block);
    return std::nullopt;
  }
  std::vector<AccountKey> accounts;
  bool is_known = true;
  for (std::uint64_t index = 0; index < block.count; ++index) {
    const std::uint64_t position = block.first + index * block.stride;
    const auto account = known_at(position);
    is_known = is_known && account;
    if (!account && noted_.insert({position, 1}).second) lacking_probes_.push_back(id_at(position));
    if (account && *account != no_account) accounts.push_back(*account);
  }
  return is_known ? std::optional{std::move(accounts)} : std::nullopt;
}

std::vector<Need> PositionMap::take_needs() {
  noted_.clear();
  std::vector needs{need_positions(std::exchange(lacking_probes_, {})), need_runs(std::exchange(lacking_runs_, {}))};
  if (std::exchange(lacks_size_, false)) needs.push_back(need_extent({in_runs_}));
  return needs;
}

}  // namespace saunter
