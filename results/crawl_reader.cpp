#include "results/crawl_reader.hpp"

#include "sampling/errors.hpp"

namespace saunter {

CrawlRecord require_crawl_record(const SQLite::Database& db) {
  auto record = read_crawl_record(db);
  if (!record) throw UsageError("this database holds no crawl yet; `saunter run` starts one");
  return std::move(*record);
}

}  // namespace saunter
