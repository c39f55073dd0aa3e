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

DrawSequence::DrawSequence(const SQLite::Database& db, ResponseCache& cache, std::vector<IdRange> ranges,
                           std::uint64_t seed)
    : cache_(cache), seed_(seed) {
  const auto extent = parse_whole(read_meta(db, "extent").value_or(""));
  if (ranges.empty() && extent) ranges = {{0, *extent}};
  use_ranges(std::move(ranges));
  Sql(db, "SELECT position, account FROM probe").each_row([&](const Sql& row) {
    probed_[row.whole<std::uint64_t>(0)] = row.is_null(1) ? no_account : row.whole<AccountKey>(1);
  });
}

void DrawSequence::use_ranges(std::vector<IdRange> ranges) {
  ranges_ = std::move(ranges);
  for (const IdRange& range : ranges_) positions_ += range.last - range.first + 1;
}

void DrawSequence::learn_extent(std::uint64_t highest_position) {
  use_ranges({{0, highest_position}});
  cache_.put_meta("extent", std::to_string(highest_position));
}

void DrawSequence::learn_position(std::uint64_t position, AccountKey account) {
  probed_[cache_.mark_of(position)] = account;
  cache_.put_probe(cache_.mark_of(position), account);
}

std::uint64_t DrawSequence::position_of(std::uint64_t attempt) const {
  std::uint64_t offset = Rng(seed_, draw_stream, attempt).below(positions_);
  auto range = ranges_.begin();
  for (; offset > range->last - range->first; ++range) offset -= range->last - range->first + 1;
  return range->first + offset;
}

std::optional<AccountKey> DrawSequence::at(std::uint64_t place) {
  const std::uint64_t give_up_at = attempts_ + place + most_misses_in_a_row;
  for (; drawn_.size() <= place && !ranges_.empty(); ++attempts_) {
    if (drawn_.empty() && attempts_ > give_up_at) break;
    const auto probe = probed_.find(cache_.mark_of(position_of(attempts_)));
    if (probe == probed_.end()) break;
    if (probe->second == no_account) continue;
    const auto profile = cache_.graph().profile(probe->second);
    if (!profile) break;
    if (profile->counted) drawn_.push_back(probe->second);
  }
  if (place < drawn_.size()) return drawn_[place];
  wanted_ = std::max(wanted_, place + 1);
  return std::nullopt;
}

void DrawSequence::refuse_barren_ranges(const Traits& traits) const {
  if (!drawn_.empty() || attempts_ < std::max<std::uint64_t>(500, 50 * traits.probe_batch)) return;
  throw UsageError(fmt::format(
      "none of {} ids drawn at random belongs to an account; give walk.seeds, or set walk.id_ranges to where the "
      "network's ids are",
      count_text(static_cast<std::int64_t>(std::min<std::uint64_t>(attempts_, probed_.size())))));
}

void DrawSequence::add_needs(Needs& needs, const Traits& traits, const Ledger& ledger) {
  if (wanted_ <= drawn_.size()) return;
  const std::uint64_t lacking = std::exchange(wanted_, 0) - drawn_.size();
  needs.extent = ranges_.empty();
  if (needs.extent) return;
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
  const std::size_t profiles_before = needs.profiles.size();
  // Positions that have been tried before leave room in the last batch.
  for (std::uint64_t tried = 0; tried < tries || (chosen.size() % batch != 0 && tried < 20 * tries); ++tried) {
    const std::uint64_t position = position_of(attempts_ + tried);
    const auto probe = probed_.find(cache_.mark_of(position));
    if (probe == probed_.end()) {
      if (chosen.insert(position).second) needs.positions.push_back(position);
    } else if (probe->second != no_account && !cache_.graph().profile(probe->second)) {
      needs.profiles.push_back(probe->second);
    }
  }
  // Those already found may be enough.
  if (needs.profiles.size() > profiles_before) needs.positions.clear();
}

}  // namespace saunter
