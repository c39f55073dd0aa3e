#pragma once

#include <optional>

#include "daemon/crawl/fetch_loop.hpp"
#include "daemon/fetch/network_setup.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// For a survey that has not begun: takes its first steps, whose replies it will use again, up to an account with
// follows, and returns that. Where the register is closed or empty and `auto` chose the survey, the record and the
// fetcher change to a walk. Throws Halt, or UsageError if the user asked for the survey by name.
std::optional<AccountKey> try_register(Fetcher& fetcher, FetchLoop& loop, const Config& config, NetworkSetup& setup,
                                       CrawlRecord& record, WallTime now);

}  // namespace saunter
