#include "sampling/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sampling/walks/known_accounts.hpp"

namespace saunter {
namespace {

// Calls `each(row, other row)` for every tie among the accounts, once from each end.
template <class Each>
void each_tie_among(std::span<const AccountKey> accounts, GraphView& graph, Each each) {
  constexpr std::uint32_t absent = 0xFFFF'FFFF;
  std::vector<std::uint32_t> rows(index_of(std::ranges::max(accounts)) + 1, absent);
  for (std::uint32_t row = 0; row < accounts.size(); ++row) rows[index_of(accounts[row])] = row;
  std::vector<std::uint32_t> last_seen_from(accounts.size(), absent);
  for (std::uint32_t row = 0; row < accounts.size(); ++row) {
    for (const AccountKey far : graph.neighbours(accounts[row]).value_or(Neighbours{}).slots) {
      const std::uint32_t other = index_of(far) < rows.size() ? rows[index_of(far)] : absent;
      if (other != absent && std::exchange(last_seen_from[other], row) != row) each(row, other);
    }
    graph.release();
  }
}

}  // namespace

void WalkMeter::add(std::span<const Visit> visits) {
  for (const Visit& visit : visits) {
    if (!has_visited(visit.account)) add_account(visit.account);
    ++visited_[rows_[index_of(visit.account)] - 1].visits;
    ++moves_[static_cast<std::size_t>(visit.move)];
  }
}

void WalkMeter::add_account(AccountKey account) {
  const auto row = static_cast<std::uint32_t>(visited_.size());
  visited_.push_back({account, graph_.profile(account).value_or(Profile{}).degree, 0, row});
  if (index_of(account) >= rows_.size()) rows_.resize(index_of(account) + 1);
  rows_[index_of(account)] = row + 1;
  const auto list = components_ ? graph_.neighbours(account) : std::nullopt;
  if (!list) return components_.reset();
  ++*components_;
  std::uint32_t root = row;
  for (const AccountKey far : list->slots) {
    if (components_ == 1) break;
    if (!has_visited(far)) continue;
    const std::uint32_t other = root_of(rows_[index_of(far)] - 1);
    if (other == root) continue;
    visited_[std::max(root, other)].parent = std::min(root, other);
    root = std::min(root, other);
    --*components_;
  }
  graph_.release();
}

std::uint32_t WalkMeter::root_of(std::uint32_t row) {
  while (visited_[row].parent != row) row = visited_[row].parent = visited_[visited_[row].parent].parent;
  return row;
}

WalkMetrics WalkMeter::metrics() const {
  const auto moves = [&](Move move) { return moves_[static_cast<std::size_t>(move)]; };
  const std::int64_t visits = std::reduce(moves_.begin(), moves_.end());
  WalkMetrics metrics{.visits = visits,
                      .steps = visits - moves(Move::start),
                      .stays = moves(Move::stay),
                      .dummy_moves = moves(Move::dummy),
                      .accounts = static_cast<std::int64_t>(visited_.size()),
                      .components = components_};
  if (visits == 0) return metrics;
  for (const Visited& row : visited_) {
    metrics.mean_degree_of_visits += static_cast<double>(row.degree) * row.visits;
    metrics.mean_degree_of_accounts += row.degree;
  }
  metrics.mean_degree_of_visits /= static_cast<double>(visits);
  metrics.mean_degree_of_accounts /= static_cast<double>(visited_.size());
  return metrics;
}

WalkMetrics measure_walk(const Trace& trace, GraphView& graph) {
  WalkMeter meter{graph};
  meter.add(trace.visits);
  return meter.metrics();
}

std::vector<AccountKey> visited_accounts(const Trace& trace) {
  std::vector<AccountKey> accounts;
  std::vector<bool> seen;
  for (const Visit& visit : trace.visits) {
    if (index_of(visit.account) >= seen.size()) seen.resize(index_of(visit.account) + 1);
    if (!seen[index_of(visit.account)]) accounts.push_back(visit.account);
    seen[index_of(visit.account)] = true;
  }
  return accounts;
}

std::vector<double> local_assortativity(std::span<const AccountKey> accounts, GraphView& graph) {
  if (accounts.empty()) return {};
  std::vector<double> degrees(accounts.size());
  each_tie_among(accounts, graph, [&](std::uint32_t row, std::uint32_t) { ++degrees[row]; });
  // The remaining degree is that at the far end of a tie, less the tie itself.
  double ends = 0;
  double mean = 0;
  for (const double degree : degrees) {
    ends += degree;
    mean += degree * (degree - 1);
  }
  mean /= std::max(ends, 1.0);
  double spread = 0;  // 2 M times the variance
  for (const double degree : degrees) spread += degree * (degree - 1 - mean) * (degree - 1 - mean);

  std::vector<double> local(accounts.size());
  if (spread == 0) return local;
  each_tie_among(accounts, graph, [&](std::uint32_t row, std::uint32_t other) { local[row] += degrees[other] - 1; });
  for (std::size_t row = 0; row < local.size(); ++row) {
    local[row] = (degrees[row] - 1) * (local[row] - degrees[row] * mean) * static_cast<double>(local.size()) / spread;
  }
  return local;
}

std::optional<std::int64_t> least_queries_without_cost_reduction(const Plan& plan, const Trace& trace,
                                                                 GraphView& graph) {
  const bool proposes_by_degree = plan.method == Method::beta_mhrw || plan.method == Method::reselect_mhrw;
  if (!proposes_by_degree || !plan.tuning.cost_reduction) return std::nullopt;
  KnownAccounts needed{plan};
  for (const AccountKey account : visited_accounts(trace)) {
    needed.learn({account, true});
    for (const AccountKey far : graph.neighbours(account).value_or(Neighbours{}).slots) needed.learn({far});
    graph.release();
  }
  return needed.queries();
}

}  // namespace saunter
