#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sampling/weights/weighted_rows.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// A stored set of weighted rows: the sample, or a follow-up of some of it. Each has the columns of `sample`.
enum class Frame : std::uint8_t { sample, labels };

// All that differs between frames.
struct FrameDescriptor {
  Frame frame;
  std::string_view table;  // its public name

  // For storage: SQL on internal tables.
  std::string_view weighing_table;
  std::string_view rows;    // FROM and WHERE: `account a` with weight, shift, packed; in a follow-up also chance, place
  std::string_view weight;  // the public one, which sums to 1
  std::string (*own_columns)(const SQLite::Database&) = nullptr;
  std::string_view replicates;      // their number
  std::string_view share_answered;  // of the drawn accounts; only a follow-up has this

  // For the user.
  std::string_view how_to_grow;
  std::string_view when_stale;
  std::string_view note;  // on each estimate

  bool is_follow_up() const { return !share_answered.empty(); }
};

// An expression is estimated in the first that has its columns.
extern const std::array<FrameDescriptor, 2> frames;
inline const FrameDescriptor& descriptor_of(Frame frame) { return frames.at(static_cast<std::size_t>(frame)); }

// A query of the frame's public columns, and of `more` after them.
std::string frame_sql(const SQLite::Database& db, const CrawlRecord& record, Frame frame, std::string_view more = "");
std::int64_t count_rows(const SQLite::Database& db, Frame frame);
std::size_t count_replicates(const SQLite::Database& db, Frame frame);
// The factors with which each replicate of `FrameRows` sums to 1. They cancel in every mean and quantile.
std::vector<double> replicate_scales(const CrawlReader& crawl, Frame frame);

// Streams values from a frame's rows, each with its weight.
class FrameRows {
 public:
  // `columns` and `condition` are SQL over the frame's public columns. The former come first in `row`.
  FrameRows(const CrawlReader& crawl, Frame frame, const std::string& columns, const std::string& condition = "1");

  bool next();
  const Sql& row() const { return rows_; }
  RowWeight weight() const { return {weight_, replicates_}; }

 private:
  Sql rows_;
  int first_hidden_;
  std::optional<double> share_answered_;
  double weight_ = 0;
  std::vector<float> replicates_;
};

}  // namespace saunter
