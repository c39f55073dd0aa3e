#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/render/csv.hpp"
#include "storage/findings/frames.hpp"

namespace saunter {

// A public table as it is exported. A frame gains a column for each replicate. With a secret, ids are
// replaced by pseudonyms, and whatever else would single out an account is dropped or coarsened.
class ExportRows {
 public:
  // `table` may also be a subquery in parentheses.
  ExportRows(const CrawlReader& crawl, const std::string& table, const std::optional<std::string>& secret);

  const std::vector<std::string>& names() const { return names_; }
  bool next();
  // Valid until `next`.
  std::span<const Cell> cells() const { return cells_; }

 private:
  void write_pseudonym(std::string_view id, std::string& out) const;

  std::array<unsigned char, 32> key_{};
  std::vector<std::string> names_;
  std::optional<FrameRows> weighted_;
  std::optional<Sql> plain_;
  std::vector<double> scales_;
  std::vector<std::pair<std::size_t, std::string>> hidden_ids_;  // each column, and its pseudonym in this row
  std::vector<Cell> cells_;
};

}  // namespace saunter
