#include "sampling/graph/assortativity.hpp"

#include <algorithm>
#include <utility>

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

}  // namespace saunter
