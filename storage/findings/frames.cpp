#include "storage/findings/frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "sampling/weights/follow_up.hpp"
#include "storage/findings/packed_weights.hpp"
#include "storage/schema/views.hpp"

namespace saunter {
namespace {

enum HiddenColumn : std::uint8_t { at_weight, at_shift, at_packed, at_chance, at_place, hidden_columns };

// A label's name cannot begin with "saunter_".
std::string hidden_columns_sql(Frame frame) {
  return std::string{", weight AS saunter_weight, shift AS saunter_shift, packed AS saunter_packed, "} +
         (descriptor_of(frame).is_follow_up() ? "chance AS saunter_chance, place AS saunter_place"
                                              : "1 AS saunter_chance, 0 AS saunter_place");
}

}  // namespace

constexpr std::array<FrameDescriptor, 2> frames{{
    {.frame = Frame::sample,
     .table = "sample",
     .weighing_table = "weighing",
     .rows = "FROM weighted w CROSS JOIN account a WHERE a.key = w.account",
     .weight = "w.weight",
     .replicates = "SELECT count(*) FROM replicate",
     .how_to_grow = "raise the budget",
     .when_stale = "; `saunter refresh` brings them up to date."},
    {.frame = Frame::labels,
     .table = "labels",
     .weighing_table = "draw",
     .rows = "FROM drawn d, account a WHERE a.key = d.account AND d.account IN (SELECT account FROM label)",
     .weight =
         "d.weight / d.chance / (SELECT sum(weight / chance) FROM drawn WHERE account IN (SELECT account FROM label))",
     .own_columns = label_columns_sql,
     .replicates = "SELECT length(packed) / 2 FROM drawn LIMIT 1",
     .share_answered = "SELECT avg(account IN (SELECT account FROM label)) FROM drawn",
     .how_to_grow = "label more",
     .when_stale = ", since labels keep the weights that they were drawn with.",
     .note = "This uses the labelled accounts only. The interval includes the error of drawing them."},
}};
static_assert(std::ranges::is_sorted(frames, {}, &FrameDescriptor::frame));

std::string frame_sql(const SQLite::Database& db, const CrawlRecord& record, Frame frame, std::string_view more) {
  const FrameDescriptor& its = descriptor_of(frame);
  return fmt::format("SELECT {}{}{} {} AND {}", sample_columns_sql(record, its.weight),
                     its.own_columns != nullptr ? its.own_columns(db) : "", more, its.rows, is_public_sql());
}

std::int64_t count_rows(const SQLite::Database& db, Frame frame) {
  return Sql{db, fmt::format("SELECT count(*) {} AND {}", descriptor_of(frame).rows, is_public_sql())}.one().value();
}

std::size_t count_replicates(const SQLite::Database& db, Frame frame) {
  return Sql{db, std::string{descriptor_of(frame).replicates}}.one<std::size_t>().value_or(0);
}

std::vector<double> replicate_scales(const CrawlReader& crawl, Frame frame) {
  if (!descriptor_of(frame).is_follow_up()) {
    return Sql{crawl.db, "SELECT scale FROM replicate ORDER BY replicate"}.all<double>();
  }
  std::vector<double> sums(count_replicates(crawl.db, frame));
  for (FrameRows rows{crawl, frame, "1"}; rows.next();) {
    std::ranges::transform(sums, rows.weight().replicates, sums.begin(), std::plus{});
  }
  for (double& sum : sums) sum = sum > 0 ? 1 / sum : 0;
  return sums;
}

FrameRows::FrameRows(const CrawlReader& crawl, Frame frame, const std::string& columns, const std::string& condition)
    : rows_(crawl.db,
            fmt::format("SELECT {}, saunter_weight, saunter_shift, saunter_packed, saunter_chance, saunter_place "
                        "FROM ({}) AS sample WHERE {}",
                        columns, frame_sql(crawl.db, crawl.record, frame, hidden_columns_sql(frame)), condition)),
      first_hidden_(static_cast<int>(rows_.column_names().size()) - hidden_columns),
      replicates_(count_replicates(crawl.db, frame)) {
  const FrameDescriptor& its = descriptor_of(frame);
  if (its.is_follow_up()) share_answered_ = Sql{crawl.db, std::string{its.share_answered}}.one<double>();
}

bool FrameRows::next() {
  if (!rows_.next()) return false;
  weight_ = rows_.real(first_hidden_ + at_weight);
  unpack_weights(rows_.whole<int>(first_hidden_ + at_shift), rows_.text(first_hidden_ + at_packed), replicates_);
  // The draw's random order makes the accounts that were answered a random part of it.
  if (share_answered_) {
    weigh_follow_up(weight_, replicates_, rows_.real(first_hidden_ + at_chance) * *share_answered_,
                    rows_.whole<std::size_t>(first_hidden_ + at_place));
  }
  return true;
}

}  // namespace saunter
