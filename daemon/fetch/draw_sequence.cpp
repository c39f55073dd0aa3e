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

DrawSequence::DrawSequence(ResponseCache& cache, std::vector<IdRange> ranges, std::uint64_t seed)
    : cache_(cache), seed_(seed), ranges_(std::move(ranges)) {
  for (const IdRange& range : ranges_) positions_ += range.last - range.first + 1;
}

bool DrawSequence::knows_ranges() {
  if (const auto top = cache_.top_position(); top && ranges_.empty()) {
    ranges_ = {{0, *top}};
    positions_ = *top + 1;
  }
  return !ranges_.empty();
}

std::uint64_t DrawSequence::position_of(std::uint64_t attempt) const {
  std::uint64_t offset = Rng(seed_, draw_stream, attempt).below(positions_);
  auto range = ranges_.begin();
  for (; offset > range->last - range->first; ++range) offset -= range->last - range->first + 1;
  return range->first + offset;
}

std::optional<AccountKey> DrawSequence::at(std::uint64_t number) {
  const std::uint64_t give_up_at = attempts_ + number + most_misses_in_a_row;
  for (; drawn_.size() <= number && knows_ranges(); ++attempts_) {
    if (drawn_.empty() && attempts_ > give_up_at) break;
    const auto probe = cache_.probed(position_of(attempts_));
    if (!probe) break;
    if (*probe == no_account) continue;
    const auto profile = cache_.graph().profile(*probe);
    if (!profile) break;
    if (profile->counted) drawn_.push_back(*probe);
  }
  if (number < drawn_.size()) return drawn_[number];
  wanted_ = std::max(wanted_, number + 1);
  return std::nullopt;
}

void DrawSequence::refuse_barren_ranges(const Traits& traits) const {
  if (!drawn_.empty() || attempts_ < std::max<std::uint64_t>(500, 50 * traits.probe_batch)) return;
  throw UsageError(fmt::format(
      "none of {} ids drawn at random belongs to an account; give walk.seeds, or set walk.id_ranges to where the "
      "network's ids are",
      count_text(static_cast<std::int64_t>(std::min<std::uint64_t>(attempts_, cache_.probes())))));
}

DrawSequence::Wants DrawSequence::wants(const Traits& traits, const Ledger& ledger) {
  if (wanted_ <= drawn_.size()) return {};
  const std::uint64_t lacking = std::exchange(wanted_, 0) - drawn_.size();
  if (!knows_ranges()) return {.extent = true};
  refuse_barren_ranges(traits);

  // Draws beyond those that starts could need go on for long, so they are made ahead, to fill the look-ups' batches.
  const bool ongoing = drawn_.size() >= more_than_starts;
  const std::uint64_t ahead = std::max<std::uint64_t>(lacking, ongoing ? 2 * traits.costs.batch_size : 0);
  // The rest of a batch is free, unless every id or every account found counts against a budget.
  const bool frugal = !ongoing && (ledger.records_matter() || ledger.budget.queries);
  const std::uint64_t batch = frugal ? 1 : traits.probe_batch;
  const std::uint64_t most_at_once = std::max(ahead, std::uint64_t{traits.probe_batch} * traits.max_parallel);
  const std::uint64_t expected = std::min(ahead * (attempts_ + 1) / (drawn_.size() + 1), most_at_once);
  const std::uint64_t tries = (std::max<std::uint64_t>(expected, 1) + batch - 1) / batch * batch;
  boost::unordered_flat_set<std::uint64_t> chosen;
  Wants wanted;
  // Positions that have been tried before leave room in the last batch.
  for (std::uint64_t tried = 0; tried < tries || (chosen.size() % batch != 0 && tried < 20 * tries); ++tried) {
    const std::uint64_t position = position_of(attempts_ + tried);
    const auto probe = cache_.probed(position);
    if (!probe) {
      if (chosen.insert(position).second) wanted.positions.push_back(position);
    } else if (*probe != no_account && !cache_.graph().profile(*probe)) {
      wanted.profiles.push_back(*probe);
    }
  }
  // Those already found may be enough.
  if (!wanted.profiles.empty()) wanted.positions.clear();
  return wanted;
}

}  // namespace saunter
