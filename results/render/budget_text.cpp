#include "results/render/budget_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace saunter {

std::string budget_text(const Budget& budget, std::string_view separator) {
  std::vector<std::string> limits;
  if (budget.steps) limits.push_back(count_text(*budget.steps) + " steps");
  if (budget.queries) limits.push_back(count_text(*budget.queries) + " queries");
  if (budget.requests) limits.push_back(count_text(*budget.requests) + " requests");
  if (budget.records) limits.push_back(count_text(*budget.records) + " records");
  if (budget.money) limits.push_back(money_text(*budget.money));
  if (budget.until) limits.push_back("until " + iso_text(*budget.until));
  if (budget.precision) limits.push_back(fmt::format("mean followers to ±{:g}%", 100 * *budget.precision));
  return fmt::format("{}", fmt::join(limits, separator));
}

std::string advice_on_budget(const CrawlReader& crawl, double growth) {
  const Budget& budget = crawl.record.budget;
  const std::int64_t steps = read_crawl_status(crawl.db).value_or(CrawlStatus{}).steps;
  Spending spent;
  for (const SpendingRow& row : read_spending_rows(crawl.db)) spent += row.spent;
  std::vector<std::string> settings;
  const auto raise = [&](std::string_view key, std::optional<double> limit, double used) {
    const double needed = std::max(used, 1.0) * growth;
    const double unit = std::max(std::pow(10, std::floor(std::log10(needed)) - 1), 1.0);  // two digits
    if (limit && *limit < needed)
      settings.push_back(fmt::format("budget.{} = {:.0f}", key, std::ceil(needed / unit) * unit));
  };
  raise("steps", budget.steps, static_cast<double>(steps + 1));
  raise("queries", budget.queries, static_cast<double>(spent.queries));
  raise("requests", budget.requests, static_cast<double>(spent.requests));
  raise("records", budget.records, static_cast<double>(spent.records));
  if (budget.money && spent.money > Money{}) raise("money", budget.money->dollars(), spent.money.dollars());
  if (budget.until) settings.push_back(fmt::format("budget.until to allow {:.1f} times as long as it has run", growth));
  if (settings.empty()) return "The budget should be enough: let the crawl go on.";
  return fmt::format("Set {}, and run again: the crawl goes on from here.", fmt::join(settings, " and "));
}

}  // namespace saunter
