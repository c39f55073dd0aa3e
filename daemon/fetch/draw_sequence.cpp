#include "daemon/fetch/draw_sequence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/errors.hpp"
#include "base/random.hpp"

namespace saunter {
namespace {

// No walker has this number, so draws share no random numbers with a walk.
constexpr std::uint64_t draw_stream = 0xD4A3'0000'0000;
constexpr std::size_t more_than_starts = 64;
constexpr std::uint64_t most_misses_in_a_row = 1'000'000;

}  // namespace

bool DrawSequence::knows_size() {
  if (size_ == 0) size_ = positions_.size().value_or(0);
  return size_ > 0;
}

std::uint64_t DrawSequence::position_of(std::uint64_t attempt) const {
  return Rng(seed_, draw_stream, attempt).below(size_);
}

std::optional<AccountKey> DrawSequence::at(std::uint64_t number) {
  const std::uint64_t give_up_at = attempts_ + number + most_misses_in_a_row;
  for (; drawn_.size() <= number && knows_size(); ++attempts_) {
    if (drawn_.empty() && attempts_ > give_up_at) break;
    const auto probe = positions_.known_at(position_of(attempts_));
    if (!probe) break;
    if (*probe == no_account) continue;
    const auto profile = graph_.profile(*probe);
    if (!profile) break;
    if (profile->counted) drawn_.push_back(*probe);
  }
  if (number < drawn_.size()) return drawn_[number];
  wanted_ = std::max(wanted_, number + 1);
  return std::nullopt;
}

void DrawSequence::refuse_barren_ranges(const Traits& traits) const {
  if (!drawn_.empty() || attempts_ < std::max<std::uint64_t>(500, 50 * traits.costs.probe_batch)) return;
  throw UsageError(fmt::format(
      "none of {} ids drawn at random belongs to an account; give walk.seeds, or set walk.id_ranges to where the "
      "network's ids are",
      count_text(static_cast<std::int64_t>(std::min(attempts_, size_)))));
}

std::vector<AccountKey> DrawSequence::look_ahead(const Traits& traits, const Ledger& ledger) {
  if (wanted_ <= drawn_.size()) return {};
  const std::uint64_t lacking = std::exchange(wanted_, 0) - drawn_.size();
  if (!knows_size()) return {};
  refuse_barren_ranges(traits);

  // Draws beyond those that starts could need go on for long, so they are made ahead, to fill the look-ups' batches.
  const bool ongoing = drawn_.size() >= more_than_starts;
  const std::uint64_t ahead = std::max<std::uint64_t>(lacking, ongoing ? 2 * traits.costs.batch_size : 0);
  // The rest of a batch is free, unless every id or every account found counts against a budget.
  const bool frugal = !ongoing && (ledger.records_matter() || ledger.budget.queries);
  const std::uint64_t batch = frugal ? 1 : traits.costs.probe_batch;
  const std::uint64_t most_at_once = std::max(ahead, std::uint64_t{traits.costs.probe_batch} * traits.max_parallel);
  const std::uint64_t expected = std::min(ahead * (attempts_ + 1) / (drawn_.size() + 1), most_at_once);
  const std::uint64_t tries = (std::max<std::uint64_t>(expected, 1) + batch - 1) / batch * batch;
  boost::unordered_flat_set<std::uint64_t> chosen;
  std::vector<std::uint64_t> untried;
  std::vector<AccountKey> profiles;
  // Positions that have been tried before leave room in the last batch.
  for (std::uint64_t tried = 0; tried < tries || (chosen.size() % batch != 0 && tried < 20 * tries); ++tried) {
    const std::uint64_t position = position_of(attempts_ + tried);
    const auto probe = positions_.known_at(position);
    if (!probe) {
      if (chosen.insert(position).second) untried.push_back(position);
    } else if (*probe != no_account && !graph_.profile(*probe)) {
      profiles.push_back(*probe);
    }
  }
  // Those already found may be enough.
  if (!profiles.empty()) return profiles;
  for (const std::uint64_t position : untried) positions_.entries({position, 1});
  return {};
}

}  // namespace saunter
