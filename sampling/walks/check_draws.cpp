#include "sampling/walks/check_draws.hpp"

#include "sampling/graph/neighbourhood.hpp"

namespace saunter {

std::optional<std::vector<AccountKey>> take_check_draws(const Plan& plan, GraphView& graph) {
  constexpr std::size_t together = 8, most_tries_for_each = 4;
  std::vector<AccountKey> drawn;
  while (drawn.size() < plan.check_draws) {
    const std::size_t end = std::min(drawn.size() + together, plan.check_draws);
    if (!graph.draw(end - 1)) {
      if (graph.draw_tally().tries > most_tries_for_each * plan.check_draws) break;
      return std::nullopt;
    }
    while (drawn.size() < end) drawn.push_back(*graph.draw(drawn.size()));
  }
  bool ready = true;
  for (const AccountKey account : drawn) {
    const std::uint32_t degree = graph.profile(account)->degree;
    if (degree > 0 && degree <= parameters::verdict::most_checked_degree)
      ready = read_neighbourhood(graph, account) && ready;
  }
  return ready ? std::optional{std::move(drawn)} : std::nullopt;
}

}  // namespace saunter
