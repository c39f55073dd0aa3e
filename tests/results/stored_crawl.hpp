#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/labels/labels.hpp"
#include "sampling/graph/graph.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// A crawl's database in a folder of its own, written without a daemon. It has the field "description".
class StoredCrawl {
 public:
  explicit StoredCrawl(const Plan& plan = {});
  ~StoredCrawl();
  StoredCrawl(const StoredCrawl&) = delete;
  StoredCrawl& operator=(const StoredCrawl&) = delete;

  // Walks the graph and stores the walk. Account N has the id "idN." and the handle "handleN.".
  void walk(const Graph& graph, std::int64_t steps);
  // Each row's cells, joined by "|".
  std::vector<std::string> rows(const std::string& query) const;
  double number(const std::string& query) const;
  std::string bytes_of(const std::string& name) const;
  // Draws, and returns the sheet with one more column, whose values are those of the SQL expression.
  LabelSheet drawn_sheet(DrawRequest request, const std::string& label) const;

  std::filesystem::path folder;
  std::filesystem::path file;
  SQLite::Database db;

 private:
  Plan plan_;
};

}  // namespace saunter
