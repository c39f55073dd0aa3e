#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "storage/findings/findings.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// A crawl as an onlooker finds it.
struct Sighting {
  CrawlStatus status;
  Budget budget;
  bool running = false;  // whether a daemon holds the database
  WallTime now;
  std::optional<Weighing> sample;
  std::int64_t log_bytes = 0;  // of SQLite's write-ahead log
};

// Adds what the crawl's files show and its daemon cannot store: the log's size, and a wait for another program's lock.
Sighting with_files_seen(Sighting sighting, const std::filesystem::path& file);
Sighting sight_crawl(const std::filesystem::path& file, WallTime now);

// working, waiting, stalled, needs a person, finished, stopped, failed or dead.
std::string_view condition_of(const Sighting& sighting);
// 0 if nobody need act, 3 if a person must, 1 if the crawl is stalled, failed or dead.
int exit_status_of(const Sighting& sighting);

std::string progress_line(const CrawlStatus& status, const Budget& budget);
std::string status_text(const Sighting& sighting);
std::string status_json(const Sighting& sighting);
// In Prometheus's text format.
std::string status_metrics(const Sighting& sighting);

}  // namespace saunter
