#include "sampling/diagnostics/bottleneck.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "sampling/parameters.hpp"
#include "sampling/walks/walk.hpp"
#include "sampling/weights/weighted_rows.hpp"

namespace saunter {
namespace {

using Set = std::uint64_t;  // of territories

// Each start claims the accounts that are found from it. A meeting is a slot that leads to an account already claimed.
class Territories {
 public:
  static constexpr std::size_t count = 64;
  using Table = std::array<std::array<double, count>, count>;

  // An account belongs where most of its claimed neighbours do, so one crossing does not carry a claim over a bridge.
  // One without any founds a territory. Once there are too many, its region goes unclaimed, and is not mixed with
  // another.
  void visit(AccountKey account, std::span<const AccountKey> slots, bool is_start) {
    std::array<double, count> met{};
    for (const AccountKey far : slots) {
      if (owner(far) != unclaimed) ++met[owner(far)];
    }
    const auto most = static_cast<std::uint8_t>(std::ranges::max_element(met) - met.begin());
    const bool founds = (is_start || met[most] == 0) && founded < count;
    if (!founds && met[most] == 0) return;
    const auto own = founds ? static_cast<std::uint8_t>(founded++) : most;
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

  std::size_t founded = 0;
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

  BorderSums(const Territories::Table& table, Set set, std::size_t founded) {
    for (std::size_t from = 0; from < founded; ++from) {
      for (std::size_t to = 0; to < founded; ++to) {
        const auto ends_inside = (set >> from & 1U) + (set >> to & 1U);
        (ends_inside == 2 ? inside : ends_inside == 0 ? outside : across) += table[from][to];
      }
    }
  }
};

bool is_bottleneck(const Territories& territories, Set set, double least_share) {
  using namespace parameters::verdict;
  const BorderSums met{territories.meetings, set, territories.founded};
  const double smaller = std::min(met.inside, met.outside);
  return smaller >= std::max(least_meetings_within, least_share * (met.inside + met.outside)) &&
         met.across < most_share_across * smaller &&
         BorderSums{territories.crossings, set, territories.founded}.across < enough_crossings;
}

double total_between(const Territories::Table& table, Set set, std::size_t other) {
  double total = 0;
  for (std::size_t member = 0; member < Territories::count; ++member) {
    total += static_cast<double>(set >> member & 1U) * (table[member][other] + table[other][member]);
  }
  return total;
}

// The territory outside the set that it meets most.
std::size_t closest_territory(const Territories::Table& meetings, Set set) {
  std::array<double, Territories::count> met{};
  for (std::size_t other = 0; other < Territories::count; ++other) {
    met[other] = (set >> other & 1U) != 0 ? -1 : total_between(meetings, set, other);
  }
  return static_cast<std::size_t>(std::ranges::max_element(met) - met.begin());
}

// Whether each border is crossed often, or has more meetings across it than on one of its sides. The starts then lie in
// one region, and no more lists need be read.
bool are_one_region(const Territories& territories) {
  using namespace parameters::verdict;
  const Territories::Table& meetings = territories.meetings;
  Set set = 1;
  for (std::size_t size = 1; size < territories.founded; ++size) {
    const std::size_t next = closest_territory(meetings, set);
    const double smaller = std::min(BorderSums{meetings, set, territories.founded}.inside, meetings[next][next]);
    if (total_between(meetings, set, next) < std::max(smaller, least_meetings_across) &&
        total_between(territories.crossings, set, next) < enough_crossings) {
      return false;
    }
    set |= Set{1} << next;
  }
  return true;
}

}  // namespace

bool has_bottleneck(const Trace& trace, GraphView& graph) {
  constexpr std::size_t visits_between_checks = 2048;
  // The starts may be sorted by region, so those that get a territory are taken at random.
  const auto starts = order_of_seeds({.walkers = Territories::count}, trace.walkers);
  Territories territories;
  RowIndex visited;
  for (std::size_t index = 0; index < trace.visits.size(); ++index) {
    if (index > 0 && index % visits_between_checks == 0 && are_one_region(territories)) return false;
    const Visit& visit = trace.visits[index < starts.size() ? starts[index] : index];
    if (visited.insert(visit.account)) {
      const auto list = graph.neighbours(visit.account);
      if (list) territories.visit(visit.account, list->slots, visit.move == Move::start);
      graph.release();
    }
    if (visit.move == Move::edge && index >= trace.walkers) {
      territories.step(trace.visits[index - trace.walkers].account, visit.account);
    }
  }
  const double least_share = trace.tours.charts.empty() ? 0 : parameters::verdict::least_share_of_a_region;
  for (std::size_t first = 0; first < territories.founded; ++first) {
    Set set = Set{1} << first;
    for (std::size_t size = 1; size < territories.founded; ++size) {
      if (is_bottleneck(territories, set, least_share)) return true;
      set |= Set{1} << closest_territory(territories.meetings, set);
    }
  }
  return false;
}

}  // namespace saunter
