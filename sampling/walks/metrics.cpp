#include "sampling/walks/metrics.hpp"

#include <algorithm>
#include <numeric>

#include "sampling/walks/methods.hpp"
#include "sampling/walks/metropolis/known_accounts.hpp"

namespace saunter {

void WalkMeter::add(std::span<const Visit> visits) {
  constexpr std::size_t look_ahead = 64;
  const std::size_t first_new = visited_.size();
  for (std::size_t index = 0; index < visits.size(); ++index) {
    const std::size_t soon = index_of(visits[std::min(index + look_ahead, visits.size() - 1)].account);
    if (soon < rows_.size()) __builtin_prefetch(&rows_[soon]);
    const Visit& visit = visits[index];
    if (!has_visited(visit.account)) add_account(visit);
    ++visited_[rows_[index_of(visit.account)] - 1].visits;
    ++moves_[static_cast<std::size_t>(visit.move)];
  }
  for (Visited& row : std::span{visited_}.subspan(first_new)) {
    row.degree = graph_.profile(row.account).value_or(Profile{}).degree;
  }
}

void WalkMeter::add_account(const Visit& first) {
  const auto row = static_cast<std::uint32_t>(visited_.size());
  visited_.push_back({first.account});
  if (index_of(first.account) >= rows_.size()) rows_.resize(index_of(first.account) + 1);
  rows_[index_of(first.account)] = row + 1;
  // It was reached by a follow from the only component, whose root is the first row.
  if (components_ != 1 || first.move != Move::edge) join_neighbours(row);
}

void WalkMeter::join_neighbours(std::uint32_t row) {
  visited_[row].parent = row;
  const auto list = components_ ? graph_.neighbours(visited_[row].account) : std::nullopt;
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

std::optional<std::int64_t> least_queries_without_cost_reduction(const Plan& plan, const Trace& trace,
                                                                 GraphView& graph) {
  if (!reduces_costs(plan.method, plan.tuning)) return std::nullopt;
  KnownAccounts needed{plan};
  for (const AccountKey account : visited_accounts(trace)) {
    needed.learn({account, true});
    for (const AccountKey far : graph.neighbours(account).value_or(Neighbours{}).slots) needed.learn({far});
    graph.release();
  }
  return needed.queries();
}

}  // namespace saunter
