#include "daemon/fetch/ledger.hpp"

#include <algorithm>
#include <limits>

namespace saunter {
namespace {

std::int64_t left_of(std::optional<std::int64_t> limit, std::int64_t spent) {
  return limit ? std::max<std::int64_t>(*limit - spent, 0) : std::numeric_limits<std::int64_t>::max();
}

}  // namespace

std::int64_t Ledger::requests_left() const { return left_of(budget.requests, total().requests); }

std::int64_t Ledger::queries_left() const { return left_of(budget.queries, total().queries); }

std::int64_t Ledger::records_left() const {
  const std::int64_t records = left_of(budget.records, total().records);
  if (!budget.money || price_ == Money{}) return records;
  return std::min(records, left_of(budget.money->micros, total().money.micros) / price_.micros);
}

std::string_view Ledger::budget_for_records() const {
  return records_left() == left_of(budget.records, total().records) ? "records" : "money";
}

}  // namespace saunter
