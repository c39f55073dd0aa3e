#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sampling/walks/balanced/seen_accounts.hpp"
#include "sampling/walks/trace.hpp"

namespace saunter {

// What the balanced walk's rounds add up to: the accounts seen, their charts, and the tour that each walker is on.
class TourState {
 public:
  // Chart 0 is blank. On it a walker has no gates and may take any tie: so it scouts at first, and so it passes the
  // time once nothing is left to find.
  static constexpr std::uint32_t blank_chart = 0;

  struct Walker {
    AccountKey account = no_account;
    AccountKey entry = no_account;  // where it came from or was just refused; none if it came through the gate
    std::uint32_t chart = blank_chart;
    std::uint32_t turned_away = 0;  // whether its last jump met a dead end
    std::uint64_t tour_began = 0;
  };

  explicit TourState(const Plan& plan);

  std::uint64_t round() const { return round_; }
  const parameters::Touring& touring() const { return plan_.touring; }
  const SeenAccounts& seen() const { return seen_; }
  const Walker& walker(std::size_t index) const { return walkers_[index]; }
  // Only the latest chart and those that walkers are on are kept.
  const Chart& chart(std::uint32_t number) const { return charts_[number]; }
  std::uint32_t latest_chart() const { return static_cast<std::uint32_t>(charts_.size() - 1); }
  bool can_jump() const { return charts_.back().all_gates() > 0; }
  // Whether the walker begins a new tour now, although it has not come to a gate.
  bool must_jump(std::size_t index) const;
  bool has_gate(std::uint32_t chart, AccountKey account) const { return charts_[chart].gate(seen_.rank(account)) > 0; }

  std::uint32_t max_degree() const { return plan_.max_degree; }

  // As `Walk::offer`.
  bool offer(const Plan& plan, std::span<const AccountKey> seeds);

  bool has_offer() const { return offered_plan_ || !offered_seeds_.empty(); }

  // `read(account)` gives the Neighbourhood of an account of this round. Returns the new chart, if one was due.
  template <class Read>
  std::optional<ChartRecord> commit(std::span<const Visit> round, GraphView& graph, Read read) {
    for (std::size_t index = 0; index < round.size(); ++index) {
      const Visit& visit = round[index];
      move(walkers_[index], visit);
      if (visit.refused != no_account) seen_.close(visit.refused);
      if (seen_.wants(visit.account)) seen_.absorb(read(visit.account));
    }
    return end_round(graph);
  }

  void archive(Archive& archive);

 private:
  void move(Walker& walker, const Visit& visit) const;
  bool widen(GraphView& graph);
  std::optional<ChartRecord> end_round(GraphView& graph);
  bool is_chart_due() const;

  Plan plan_;
  SeenAccounts seen_;
  std::vector<Chart> charts_;
  std::vector<Walker> walkers_;
  std::uint64_t round_ = 0;
  std::uint64_t charted_round_ = 0;
  std::uint64_t charted_changes_ = 0;
  std::optional<Plan> offered_plan_;
  std::vector<AccountKey> offered_seeds_;
};

}  // namespace saunter
