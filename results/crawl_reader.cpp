#include "results/crawl_reader.hpp"

#include <unistd.h>

#include "base/errors.hpp"

namespace saunter {

CrawlRecord require_crawl_record(const SQLite::Database& db) {
  auto record = read_crawl_record(db);
  if (!record) throw UsageError("this database holds no crawl yet; `saunter run` starts one");
  return std::move(*record);
}

SQLite::Database open_to_change(const std::filesystem::path& file) {
  const std::filesystem::path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(file)).parent_path();
  if (std::filesystem::exists(file) && (::access(file.c_str(), W_OK) != 0 || ::access(folder.c_str(), W_OK) != 0)) {
    throw UsageError("this command changes the database, but " + file.string() +
                     " or its folder is read-only; run it as the file's owner, or on a copy from `saunter snapshot`");
  }
  return open_database(file, Access::write);
}

double CrawlReader::number(const std::string& query) const {
  SQLite::Statement row{db, query};
  return row.executeStep() ? row.getColumn(0).getDouble() : 0;
}

}  // namespace saunter
