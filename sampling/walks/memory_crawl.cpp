#include "sampling/walks/memory_crawl.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "sampling/walks/check_draws.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_idle_steps = 1'000'000;
constexpr std::size_t most_visits_in_memory = 100'000'000;

void check_visits_fit(std::size_t visits) {
  if (visits > most_visits_in_memory) {
    throw UsageError("a run in memory can take at most 100 million steps, over all its walkers; lower the budget");
  }
}

bool is_within(const Spending& spent, const Budget& budget) {
  return spent.queries <= budget.queries.value_or(spent.queries) &&
         spent.requests <= budget.requests.value_or(spent.requests) &&
         spent.records <= budget.records.value_or(spent.records) && spent.money <= budget.money.value_or(spent.money);
}

}  // namespace

Spending MemoryCrawl::spent(std::size_t rounds) const {
  const auto after = std::ranges::lower_bound(payments, rounds, {}, &Payment::round);
  return after == payments.begin() ? Spending{} : std::prev(after)->so_far;
}

std::size_t MemoryCrawl::rounds_within(const Budget& budget) const {
  const auto too_dear =
      std::ranges::partition_point(payments, [&](const Payment& paid) { return is_within(paid.so_far, budget); });
  const std::size_t rounds = too_dear == payments.end() ? trace.rounds() : too_dear->round;
  return budget.steps ? std::min(rounds, trace.rounds_for(static_cast<std::size_t>(*budget.steps))) : rounds;
}

MemoryCrawl crawl_in_memory(Walk& walk, const Plan& plan, MemoryGraph& graph, const Budget& budget) {
  const std::uint32_t walkers = plan.walkers;
  MemoryCrawl crawl{.trace = {.walkers = walkers, .check_draws = *take_check_draws(plan, graph)}};
  auto& visits = crawl.trace.visits;
  const bool only_steps = !budget.queries && !budget.requests && !budget.records && !budget.money;
  if (budget.steps && only_steps) {
    check_visits_fit(static_cast<std::size_t>(*budget.steps) * walkers);
    visits.reserve((static_cast<std::size_t>(*budget.steps) + 1) * walkers);
  }
  std::vector<Visit> round(walkers);
  std::int64_t queries = 0;
  std::size_t last_paid = 0;
  for (std::size_t number = 0;;) {
    if (budget.steps ? walk.steps_after(static_cast<std::int64_t>(number)) >= *budget.steps
                     : (number - last_paid) * walkers > most_idle_steps) {
      break;
    }
    const Progress progress = walk.advance(graph, round);
    if (progress == Progress::exhausted || progress == Progress::waiting) break;
    const bool stepped = progress == Progress::stepped;
    if (const Spending& spent = graph.settle(); spent.queries != queries) {
      if (!is_within(spent, budget)) break;
      crawl.payments.push_back({stepped || number == 0 ? number : number - 1, spent});
      queries = spent.queries;
      last_paid = number;
    }
    walk.hand_over(crawl.trace);
    if (!stepped) continue;
    check_visits_fit(visits.size());
    visits.insert(visits.end(), round.begin(), round.end());
    ++number;
  }
  return crawl;
}

std::unique_ptr<Walk> start_in_memory(const Plan& plan, std::span<const AccountKey> given, MemoryGraph& graph) {
  std::vector<AccountKey> seeds;
  for (const std::size_t place : order_of_seeds(plan, given.size())) seeds.push_back(given[place]);
  const std::vector<AccountKey> starts = *choose_starts(plan, seeds, graph);
  // The daemon pays for looking up its seeds.
  for (const AccountKey start : starts) graph.profile(start);
  auto walk = make_walk(plan, starts);
  if (seeds.size() > starts.size()) {
    for (const AccountKey seed : seeds) graph.profile(seed);
    walk->offer(plan, seeds);
  }
  return walk;
}

MemoryCrawl crawl_in_memory(const Plan& plan, std::span<const AccountKey> seeds, MemoryGraph& graph,
                            const Budget& budget) {
  const auto walk = start_in_memory(plan, seeds, graph);
  return crawl_in_memory(*walk, plan, graph, budget);
}

}  // namespace saunter
