#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "storage/erasure/erasure.hpp"
#include "storage/findings/findings.hpp"

namespace saunter {

struct Refreshed {
  Weighing weighing;
  std::optional<Estimate> mean_followers;
};

// Weighs the stored walk, and replaces `sample`, `replicate_weights` and `estimates` in one transaction. Safe beside a
// running daemon, which waits while it writes.
Refreshed refresh_findings(const std::filesystem::path& database);
// A step of that: fills in the estimates from the sample.
void add_standard_estimates(const CrawlReader& crawl, Findings& findings);

struct Forgotten {
  Identified found;
  std::optional<std::string> obstacle;  // to wiping the file
};

// Erases the accounts that it finds without a trace, and weighs the walk anew. Throws UsageError, with nothing changed,
// if the crawl is running or there is doubt about who is meant.
Forgotten forget_accounts(const std::filesystem::path& database, std::span<const Person> people);

// Writes a copy whose weights cover its whole walk. `replace` lets it overwrite an earlier one. Returns false
// if the database had lost its log.
bool write_snapshot(const std::filesystem::path& database, const std::filesystem::path& copy, bool replace);

}  // namespace saunter
