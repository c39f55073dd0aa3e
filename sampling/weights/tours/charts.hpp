#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "sampling/walks/tour_record.hpp"
#include "sampling/weights/weighted_rows.hpp"

namespace saunter {

// Where each account stood on each of a walk's charts, which are numbered as in `Tour`.
class Charts {
 public:
  static constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();

  // The first chart on which each of these holds for an account.
  struct History {
    std::uint32_t added = never;
    std::uint32_t read = never;
    std::uint32_t closed = never;

    bool has_gate(std::uint32_t chart) const { return added <= chart && chart < read && chart < closed; }
  };

  // The records must outlive it.
  explicit Charts(std::span<const ChartRecord> records) : records_(records) {
    for (const ChartRecord& record : records) {
      for (const AccountKey account : record.added) index_.insert(account);
    }
    histories_.resize(index_.seal(0).size());
    for (std::uint32_t chart = 1; chart <= last(); ++chart) {
      for (const AccountKey account : changes(chart).added) histories_[*row(account)].added = chart;
      for (const AccountKey account : changes(chart).read) histories_[row(account).value()].read = chart;
      for (const AccountKey account : changes(chart).closed) histories_[row(account).value()].closed = chart;
      for (const AccountKey account : changes(chart).reopened) histories_[row(account).value()].closed = never;
    }
  }

  std::uint32_t last() const { return static_cast<std::uint32_t>(records_.size()); }
  const ChartRecord& changes(std::uint32_t chart) const { return records_[chart - 1]; }
  // Each account that some chart holds has a row.
  std::size_t rows() const { return histories_.size(); }
  std::optional<std::size_t> row(AccountKey account) const { return index_.row(account); }
  History history(AccountKey account) const {
    const auto found = row(account);
    return found ? histories_[*found] : History{};
  }
  bool holds(std::uint32_t chart, AccountKey account) const { return history(account).added <= chart; }

 private:
  std::span<const ChartRecord> records_;
  RowIndex index_;
  std::vector<History> histories_;
};

}  // namespace saunter
