#pragma once

#include <string>

#include "sampling/graph/costs.hpp"
#include "storage/walk/logbook.hpp"

namespace saunter {

// What has been spent, over all runs, and what the budget leaves. A request is entered at its worst case before it is
// sent and corrected by its reply, so one whose reply is lost stays spent.
class Ledger {
 public:
  Ledger(Logbook& logbook, Money price_per_record, const Budget& limits)
      : budget(limits), logbook_(logbook), price_(price_per_record) {}

  void add(std::string_view endpoint, const Spending& spending) { logbook_.add_spending(phase, endpoint, spending); }
  void add_requests(std::string_view endpoint, std::int64_t requests, std::int64_t records) {
    add(endpoint, {.requests = requests, .records = records, .money = price_ * records});
  }

  const Spending& total() const { return logbook_.spent(); }
  std::int64_t requests_left() const;
  std::int64_t queries_left() const;
  // Under the budgets of records and of money, whichever leaves fewer.
  std::int64_t records_left() const;
  std::string_view budget_for_records() const;
  bool records_matter() const { return price_ > Money{} || budget.records; }

  Budget budget;
  std::string phase;  // that what is spent is put down to

 private:
  Logbook& logbook_;
  Money price_;
};

}  // namespace saunter
