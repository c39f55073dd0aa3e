#include "sampling/graph/untidy.hpp"

#include <array>

#include "base/random.hpp"

namespace saunter {
namespace {

// Up to a tenth of the list, and never so far down that a list with entries looks empty.
std::int32_t random_count_error(std::size_t length, Rng& rng) {
  const auto size = static_cast<std::int32_t>(1 + rng.below(1 + length / 10));
  return length > 1 && rng.below(3) == 0 ? -size : size;
}

}  // namespace

void make_untidy(Graph& graph, double share, std::uint64_t seed) {
  if (share <= 0) return;
  constexpr std::array kinds{AccountState::hidden_lists, AccountState::suspended, AccountState::opted_out};
  graph.states.resize(graph.size(), AccountState::ok);
  graph.count_errors.resize(2 * graph.size());
  Rng rng{seed, 1, 0};
  for (std::size_t account = 0; account < graph.size(); ++account) {
    if (rng.unit() < share && graph.states[account] == AccountState::ok) {
      graph.states[account] = kinds[rng.below(kinds.size())];
    }
    if (rng.unit() >= share) continue;
    for (const Direction direction : {Direction::followers, Direction::following}) {
      graph.count_errors[2 * account + static_cast<std::size_t>(direction)] =
          random_count_error(graph.list(key_at(account), direction).size(), rng);
    }
  }
}

}  // namespace saunter
