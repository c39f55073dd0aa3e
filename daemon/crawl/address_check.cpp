#include "daemon/crawl/address_check.hpp"

#include <fmt/core.h>

#include <set>

#include "base/errors.hpp"
#include "base/random.hpp"

namespace saunter {
namespace {

constexpr std::uint64_t accounts_compared = 12;

}  // namespace

void confirm_address(CrawlFile& file, Fetcher& fetcher, FetchLoop& loop, const Config& config, CrawlRecord& record) {
  if (record.url == config.network.url) return;
  std::set<AccountKey> accounts;
  for (std::uint64_t pick = 0; pick < accounts_compared; ++pick) {
    for (const AccountKey account : fetcher.proven_profiles(1, Rng{pick}.next())) accounts.insert(account);
  }
  std::size_t alike = 0;
  fetcher.set_phase("check");
  if (!accounts.empty()) loop.fetch({need_likeness({accounts.begin(), accounts.end()}, alike)});
  if (3 * alike < 2 * accounts.size()) {
    if (fetcher.spent().queries >= fetcher.budget().queries.value_or(INT64_MAX))
      throw Halt(CrawlStatus::State::finished, "budget.queries is spent");
    throw UsageError(fmt::format(
        "{}: this address serves other accounts than the one that the stored replies came from: {} of {} accounts are "
        "alike; set it back to {}, or start afresh in another `database`",
        config.origin("network.url"), alike, accounts.size(), record.url.empty() ? "its default" : record.url));
  }
  record.url = config.network.url;
  loop.commit([&] { write_crawl_record(file.db, record); });
}

}  // namespace saunter
