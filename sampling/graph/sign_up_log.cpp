#include "sampling/graph/sign_up_log.hpp"

#include <algorithm>

#include "base/random.hpp"

namespace saunter {

std::vector<LoggedEvent> sign_up_log(const Graph& graph, std::uint64_t seed) {
  using enum LoggedEvent::Kind;
  // Each is for one account.
  constexpr double steady_junk = 0.05, junk_in_bursts = 0.2, changes = 0.5, single_gaps = 0.02, long_gaps = 0.02;
  const std::size_t mean_run = std::clamp<std::size_t>(graph.size() / 50, 1, 1000);
  Rng rng{seed, 0x10'6000'0000, 0};
  std::vector<LoggedEvent> log;
  const auto add_run = [&](LoggedEvent::Kind kind, double rate) {
    if (rng.unit() * static_cast<double>(mean_run) < rate) log.insert(log.end(), rng.below(2 * mean_run + 1), {kind});
  };
  for (std::size_t index = 0; index < graph.size(); ++index) {
    add_run(junk_sign_up, junk_in_bursts);
    add_run(gap, long_gaps);
    if (rng.unit() < steady_junk) log.push_back({junk_sign_up});
    if (rng.unit() < single_gaps) log.push_back({gap});
    log.push_back({sign_up, key_at(index)});
    if (rng.unit() >= changes) continue;
    const auto slots = graph.slots(key_at(index));
    const AccountKey far = slots.empty() ? no_account : slots[rng.below(slots.size())];
    log.push_back({change, std::min(far, key_at(index))});
  }
  return log;
}

}  // namespace saunter
