#pragma once

#include <filesystem>
#include <string>

#include "storage/sqlite/database.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// Throws UsageError if the database holds no crawl yet.
CrawlRecord require_crawl_record(const SQLite::Database& db);

// Throws UsageError for a read-only copy.
SQLite::Database open_to_change(const std::filesystem::path& file);

// A crawl as it stands at one moment, whatever its daemon writes meanwhile.
struct CrawlReader {
  explicit CrawlReader(const std::filesystem::path& file)
      : db(open_database(file, Access::read)), moment(db), record(require_crawl_record(db)) {}

  // The first column of the first row; 0 if that is null or absent.
  double number(const std::string& query) const;
  std::int64_t count(const std::string& query) const { return static_cast<std::int64_t>(number(query)); }

  SQLite::Database db;
  SQLite::Transaction moment;
  CrawlRecord record;
};

}  // namespace saunter
