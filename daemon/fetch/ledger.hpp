#pragma once

#include <map>
#include <string>

#include "sampling/graph/costs.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {

// What has been spent, over all runs, and what the budget leaves. A request is entered at its worst case before it is
// sent and corrected by its reply, so one whose reply is lost stays spent.
class Ledger {
 public:
  Ledger(const SQLite::Database& db, Money price_per_record, const Budget& limits);

  void set_phase(std::string_view phase) { phase_ = phase; }
  const std::string& phase() const { return phase_; }
  void add(std::string_view endpoint, const Spending& spending) { add(phase_, endpoint, spending); }
  void add(const std::string& phase, std::string_view endpoint, const Spending& spending);
  void add_requests(std::string_view endpoint, std::int64_t requests, std::int64_t records) {
    add(endpoint, {.requests = requests, .records = records, .money = price_ * records});
  }

  const Spending& total() const { return total_; }
  std::int64_t requests_left() const;
  std::int64_t queries_left() const;
  // Under the budgets of records and of money, whichever leaves fewer.
  std::int64_t records_left() const;
  std::string_view budget_for_records() const;
  bool records_matter() const { return price_ > Money{} || budget.records; }

  bool has_unsaved() const { return !unsaved_.empty(); }
  // Call the first within a transaction, and the second once that has committed.
  void write_unsaved();
  void mark_saved() { unsaved_.clear(); }

  Budget budget;

 private:
  Money price_;
  std::string phase_;
  Spending total_;
  std::map<std::pair<std::string, std::string_view>, Spending> unsaved_;
  Sql add_row_;
};

}  // namespace saunter
