#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/crawl_reader.hpp"
#include "storage/findings/findings.hpp"

namespace saunter {

// A frame as a subquery: its public columns, and those that `FrameRows` needs, which begin with "saunter_".
std::string frame_sql(const CrawlReader& crawl, Frame frame);

// Reads values from a frame's rows, each row with its weight and its replicate weights.
class FrameRows {
 public:
  // `columns` and `condition` are SQL over the frame's columns. The former come first in `row`.
  FrameRows(const CrawlReader& crawl, Frame frame, const std::string& columns, const std::string& condition = "1");

  bool next();
  const SQLite::Statement& row() const { return rows_; }
  double weight() const { return weight_; }
  // They lack a factor for each replicate, which cancels in every mean and quantile.
  std::span<const float> replicates() const { return replicates_; }
  // Those factors, with which each replicate sums to 1 over the frame.
  static std::vector<double> scales(const CrawlReader& crawl, Frame frame);

 private:
  void add_variance_of_draw();

  Frame frame_;
  SQLite::Statement rows_;
  int columns_;
  double labelled_share_ = 1;
  double weight_ = 0;
  std::vector<float> replicates_;
};

}  // namespace saunter
