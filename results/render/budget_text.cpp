#include "results/render/budget_text.hpp"

#include <fmt/format.h>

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

}  // namespace saunter
