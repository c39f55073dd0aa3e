#include "results/estimates/frame_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "storage/findings/packed_weights.hpp"
#include "storage/schema/views.hpp"

namespace saunter {
namespace {

enum HiddenColumn : std::uint8_t {
  weight_column,
  shift_column,
  packed_column,
  chance_column,
  place_column,
  hidden_columns
};

}  // namespace

std::string frame_sql(const CrawlReader& crawl, Frame frame) {
  if (frame == Frame::sample) {
    return fmt::format(
        "(SELECT {}, w.weight AS saunter_weight, shift AS saunter_shift, packed AS saunter_packed, "
        "1 AS saunter_chance, a.key AS saunter_place "
        "FROM weighted w CROSS JOIN account a WHERE a.key = w.account AND {}) AS sample",
        sample_columns_sql(crawl.record, "w.weight"), is_public_sql());
  }
  return fmt::format(
      "(SELECT {}{}, d.weight AS saunter_weight, shift AS saunter_shift, packed AS saunter_packed, "
      "chance AS saunter_chance, d.place AS saunter_place {}) AS sample",
      sample_columns_sql(crawl.record, labelled_weight_sql()), label_columns_sql(crawl.db), labelled_rows_sql());
}

FrameRows::FrameRows(const CrawlReader& crawl, Frame frame, const std::string& columns, const std::string& condition)
    : frame_(frame),
      rows_(crawl.db, fmt::format("SELECT {}, saunter_weight, saunter_shift, saunter_packed, saunter_chance, "
                                  "saunter_place FROM {} WHERE {}",
                                  columns, frame_sql(crawl, frame), condition)),
      columns_(rows_.getColumnCount() - hidden_columns) {
  const bool is_sample = frame == Frame::sample;
  replicates_.resize(static_cast<std::size_t>(
      crawl.count(is_sample ? "SELECT count(*) FROM replicate" : "SELECT length(packed) / 2 FROM drawn LIMIT 1")));
  if (is_sample) return;
  labelled_share_ = crawl.number("SELECT avg(account IN (SELECT account FROM label)) FROM drawn");
}

bool FrameRows::next() {
  if (!rows_.executeStep()) return false;
  weight_ = rows_.getColumn(columns_ + weight_column).getDouble();
  unpack_weights(rows_.getColumn(columns_ + shift_column).getInt(), rows_.getColumn(columns_ + packed_column).getText(),
                 replicates_);
  if (frame_ == Frame::labels) add_variance_of_draw();
  return true;
}

// Drawing an account with chance p adds (1 - p) / p times its squared contribution to the variance. The crawl's
// replicates already hold all of that for an account that one walker saw, and none of it for an account that all saw
// alike. So each account is also left out of one replicate, chosen by its random place in the sheet, by as much as is
// missing. The sheet's random order also makes the rows that were filled in a random part of the draw.
void FrameRows::add_variance_of_draw() {
  const double chance = rows_.getColumn(columns_ + chance_column).getDouble() * labelled_share_;
  const auto count = static_cast<double>(replicates_.size());
  const auto place = static_cast<std::size_t>(rows_.getColumn(columns_ + place_column).getInt64());
  double held = 0;
  for (const float replicate : replicates_) held += std::pow(replicate / weight_ - 1, 2) * (count - 1) / count;
  const double left_out = std::sqrt((1 - chance) * std::max(0.0, 1 - held));
  for (std::size_t i = 0; i < replicates_.size(); ++i) {
    const double factor = i == place % replicates_.size() ? 1 - left_out : 1 + left_out / (count - 1);
    replicates_[i] = static_cast<float>(replicates_[i] * factor / chance);
  }
  weight_ /= chance;
}

std::vector<double> FrameRows::scales(const CrawlReader& crawl, Frame frame) {
  std::vector<double> scales;
  if (frame == Frame::sample) {
    SQLite::Statement row{crawl.db, "SELECT scale FROM replicate ORDER BY replicate"};
    while (row.executeStep()) scales.push_back(row.getColumn(0).getDouble());
    return scales;
  }
  FrameRows rows{crawl, frame, "1"};
  scales.resize(rows.replicates().size());
  while (rows.next()) std::ranges::transform(scales, rows.replicates(), scales.begin(), std::plus{});
  for (double& scale : scales) scale = scale > 0 ? 1 / scale : 0;
  return scales;
}

}  // namespace saunter
