#include "daemon/fetch/ledger.hpp"

#include <algorithm>
#include <limits>

namespace saunter {
namespace {

std::int64_t left_of(std::optional<std::int64_t> limit, std::int64_t spent) {
  return limit ? std::max<std::int64_t>(*limit - spent, 0) : std::numeric_limits<std::int64_t>::max();
}

}  // namespace

Ledger::Ledger(const SQLite::Database& db, Money price_per_record, const Budget& limits)
    : budget(limits),
      price_(price_per_record),
      add_row_(db,
               "INSERT INTO spending VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET "
               "queries = queries + ?3, cache_hits = cache_hits + ?4, requests = requests + ?5, "
               "records = records + ?6, micros = micros + ?7") {
  Sql(db, "SELECT queries, cache_hits, requests, records, micros FROM spending").each_row([&](const Sql& row) {
    total_ += {row.whole(0), row.whole(1), row.whole(2), row.whole(3), Money{row.whole(4)}};
  });
}

void Ledger::add(const std::string& phase, std::string_view endpoint, const Spending& spending) {
  if (spending == Spending{}) return;
  total_ += spending;
  unsaved_[{phase, endpoint}] += spending;
}

std::int64_t Ledger::requests_left() const { return left_of(budget.requests, total_.requests); }

std::int64_t Ledger::queries_left() const { return left_of(budget.queries, total_.queries); }

std::int64_t Ledger::records_left() const {
  const std::int64_t records = left_of(budget.records, total_.records);
  if (!budget.money || price_ == Money{}) return records;
  return std::min(records, left_of(budget.money->micros, total_.money.micros) / price_.micros);
}

std::string_view Ledger::budget_for_records() const {
  return records_left() == left_of(budget.records, total_.records) ? "records" : "money";
}

void Ledger::write_unsaved() {
  for (const auto& [row, spent] : unsaved_) {
    add_row_
        .with(row.first, row.second, spent.queries, spent.cache_hits, spent.requests, spent.records, spent.money.micros)
        .run();
  }
}

}  // namespace saunter
