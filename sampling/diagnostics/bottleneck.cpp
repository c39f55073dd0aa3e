#include "sampling/diagnostics/bottleneck.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "sampling/parameters.hpp"
#include "sampling/weights/weighted_rows.hpp"

namespace saunter {
namespace {

// Each start claims the accounts that are found from it. A meeting is a slot that leads to an account already claimed.
class Territories {
 public:
  static constexpr std::size_t count = 16;
  using Table = std::array<std::array<double, count>, count>;

  // An account belongs where most of its claimed neighbours do, so one crossing does not carry a claim over a bridge.
  void visit(AccountKey account, std::size_t walker, std::span<const AccountKey> slots, bool is_start) {
    std::array<double, count> met{};
    for (const AccountKey far : slots) {
      if (owner(far) != unclaimed) ++met[owner(far)];
    }
    const auto most = static_cast<std::uint8_t>(std::ranges::max_element(met) - met.begin());
    const auto own = is_start || met[most] == 0 ? static_cast<std::uint8_t>(walker % count) : most;
    // The tie by which it was found is no news.
    if (!is_start) met[most] = std::max(met[most] - 2, 0.0);
    std::ranges::transform(meetings[own], met, meetings[own].begin(), std::plus{});
    owner(account) = own;
    for (const AccountKey far : slots) {
      if (owner(far) == unclaimed) owner(far) = own;
    }
  }

  void step(AccountKey from, AccountKey to) {
    const std::uint8_t left = owner(from);
    const std::uint8_t entered = owner(to);
    if (left != unclaimed && entered != unclaimed) ++crossings[left][entered];
  }

  Table meetings{};
  Table crossings{};

 private:
  static constexpr std::uint8_t unclaimed = 0xFF;

  std::uint8_t& owner(AccountKey account) {
    if (index_of(account) >= owners_.size()) owners_.resize(index_of(account) + 1, unclaimed);
    return owners_[index_of(account)];
  }

  std::vector<std::uint8_t> owners_;
};

// A table's totals inside a set of territories, outside it, and across its border.
struct BorderSums {
  double inside = 0;
  double outside = 0;
  double across = 0;

  BorderSums(const Territories::Table& table, std::uint32_t set) {
    for (std::size_t from = 0; from < Territories::count; ++from) {
      for (std::size_t to = 0; to < Territories::count; ++to) {
        const std::uint32_t ends_inside = (set >> from & 1U) + (set >> to & 1U);
        (ends_inside == 2 ? inside : ends_inside == 0 ? outside : across) += table[from][to];
      }
    }
  }
};

bool is_bottleneck(const Territories& territories, std::uint32_t set) {
  using namespace parameters::verdict;
  const BorderSums met{territories.meetings, set};
  const double smaller = std::min(met.inside, met.outside);
  return smaller >= least_meetings_within && met.across < most_share_across * smaller &&
         BorderSums{territories.crossings, set}.across < enough_crossings;
}

double total_between(const Territories::Table& table, std::uint32_t set, std::size_t other) {
  double total = 0;
  for (std::size_t member = 0; member < Territories::count; ++member) {
    total += (set >> member & 1U) * (table[member][other] + table[other][member]);
  }
  return total;
}

// The territory outside the set that it meets most.
std::size_t closest_territory(const Territories::Table& meetings, std::uint32_t set) {
  std::array<double, Territories::count> met{};
  for (std::size_t other = 0; other < Territories::count; ++other) {
    met[other] = (set >> other & 1U) != 0 ? -1 : total_between(meetings, set, other);
  }
  return static_cast<std::size_t>(std::ranges::max_element(met) - met.begin());
}

// Whether each border is crossed often, or has more meetings across it than on one of its sides. The starts then lie in
// one region, and no more lists need be read.
bool are_one_region(const Territories& territories, std::size_t starts) {
  using namespace parameters::verdict;
  const Territories::Table& meetings = territories.meetings;
  std::uint32_t set = 1;
  for (std::size_t size = 1; size < starts; ++size) {
    const std::size_t next = closest_territory(meetings, set);
    const double smaller = std::min(BorderSums{meetings, set}.inside, meetings[next][next]);
    if (total_between(meetings, set, next) < std::max(smaller, least_meetings_across) &&
        total_between(territories.crossings, set, next) < enough_crossings) {
      return false;
    }
    set |= 1U << next;
  }
  return true;
}

}  // namespace

bool has_bottleneck(const Trace& trace, GraphView& graph) {
  constexpr std::size_t visits_between_checks = 2048;
  const std::size_t starts = std::min<std::size_t>(trace.walkers, Territories::count);
  Territories territories;
  RowIndex visited;
  for (std::size_t index = 0; index < trace.visits.size(); ++index) {
    if (index % visits_between_checks == 0 && are_one_region(territories, starts)) return false;
    const Visit& visit = trace.visits[index];
    if (visited.insert(visit.account)) {
      const auto list = graph.neighbours(visit.account);
      if (list) territories.visit(visit.account, index % trace.walkers, list->slots, visit.move == Move::start);
      graph.release();
    }
    if (visit.move == Move::edge && index >= trace.walkers) {
      territories.step(trace.visits[index - trace.walkers].account, visit.account);
    }
  }
  for (std::size_t first = 0; first < starts; ++first) {
    std::uint32_t set = 1U << first;
    for (std::size_t size = 1; size < Territories::count; ++size) {
      if (is_bottleneck(territories, set)) return true;
      set |= 1U << closest_territory(territories.meetings, set);
    }
  }
  return false;
}

}  // namespace saunter
