#pragma once

#include "daemon/crawl/fetch_loop.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// If the config names another address than the one that the cache was filled from, makes sure that it serves the same
// accounts, and then stores it in the record. Throws UsageError if it does not, or Halt.
void confirm_address(CrawlFile& file, Fetcher& fetcher, FetchLoop& loop, const Config& config, CrawlRecord& record);

}  // namespace saunter
