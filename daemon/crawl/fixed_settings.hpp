#pragma once

#include "daemon/crawl/network_setup.hpp"
#include "storage/crawl_file.hpp"
#include "storage/crawl_record.hpp"

namespace saunter {

// Stores what this crawl is, or holds the config to what is stored: the network once anything is cached, and the walk
// once it has begun. Throws UsageError, naming the setting that may not change.
CrawlRecord settle_record(CrawlFile& file, const Config& config, const NetworkSetup& setup, WallTime now);

// Throws UsageError unless the other database's cache can serve this config.
void check_reusable(const std::filesystem::path& old, const Config& config);

}  // namespace saunter
