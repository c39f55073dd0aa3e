#pragma once

#include "daemon/fetch/network_setup.hpp"
#include "storage/sqlite/crawl_file.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

Circumstances circumstances_of(const CrawlRecord& record, const NetworkSetup& setup, const Traits& traits,
                               WallTime now);

// Sets the plan, with the random seed that it has, and the sentence on the population.
void plan_crawl(CrawlRecord& record, const Config& config, const NetworkSetup& setup, const Traits& traits,
                WallTime now);

// Stores what this crawl is, or holds the config to what is stored: the network once anything is cached, and the walk
// once it has begun. Throws UsageError, naming the setting that may not change.
CrawlRecord settle_record(CrawlFile& file, const Config& config, const NetworkSetup& setup, WallTime now);

// GitHub answers through one API with a token and through another without, and they may count differently. Throws
// UsageError unless this is the one that the walk was planned for.
void check_same_api(const Plan& plan, const Traits& traits);

// Throws UsageError unless the other database's cache can serve this config.
void check_reusable(const std::filesystem::path& old, const Config& config);

}  // namespace saunter
