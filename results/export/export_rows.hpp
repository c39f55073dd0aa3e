#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/estimates/frame_rows.hpp"
#include "results/export/pseudonyms.hpp"
#include "results/render/csv.hpp"

namespace saunter {

// A public table as it is exported. `sample` and `labels` gain a column for each replicate. With pseudonyms, ids are
// replaced and whatever else would single out an account is dropped or coarsened.
class ExportRows {
 public:
  // `table` may also be a subquery in parentheses.
  ExportRows(const CrawlReader& crawl, const std::string& table, const std::optional<Pseudonyms>& pseudonyms);

  const std::vector<std::string>& names() const { return names_; }
  bool next();
  // Valid until `next`.
  std::span<const Cell> cells() const { return cells_; }

 private:
  const std::optional<Pseudonyms>& pseudonyms_;
  std::vector<std::string> names_;
  std::optional<FrameRows> weighted_;
  std::optional<SQLite::Statement> plain_;
  std::vector<double> scales_;
  std::vector<std::pair<std::size_t, std::string>> hidden_ids_;  // each column, and its pseudonym in this row
  std::vector<Cell> cells_;
};

Cell cell_of(const SQLite::Column& column);

}  // namespace saunter
