#include <gtest/gtest.h>

#include <cmath>

#include "sampling/walks/metropolis/mhrw.hpp"
#include "tests/walks/fixtures.hpp"

namespace saunter::walk_tests {
namespace {

struct Awkward {
  std::string name;
  Graph graph;
  std::uint32_t max_degree = no_degree_limit;
  bool profiles_show_privacy = true;
};

Graph mixed_follows() {
  return graph_of(7, {{0, 1}, {1, 0}, {0, 2}, {3, 0}, {2, 3}, {3, 2}, {3, 4}, {4, 5}, {5, 4}, {5, 3}, {6, 0}, {1, 2}},
                  false);
}

// 7 is private, 8 suspended, 9 opted out, and 10 follows everyone. Four profiles misstate their counts.
Graph untidy_follows() {
  std::vector<std::pair<int, int>> pairs{{0, 1}, {1, 0}, {0, 2}, {3, 0}, {2, 3}, {3, 2}, {3, 4}, {4, 5}, {5, 4}, {5, 3},
                                         {6, 0}, {1, 2}, {7, 6}, {6, 7}, {7, 4}, {8, 1}, {8, 5}, {9, 2}, {6, 9}};
  for (int account = 0; account < 10; ++account) pairs.insert(pairs.end(), {{10, account}, {account, 10}});
  Graph graph = graph_of(11, pairs, false);
  graph.states.resize(11);
  graph.states[7] = AccountState::hidden_lists;
  graph.states[8] = AccountState::suspended;
  graph.states[9] = AccountState::opted_out;
  graph.count_errors = {-4, -3, 0, 0, 5, 2, -2, -2, 0, 0, 0, 0, -9, -9, 0, 0, 0, 0, 0, 0, 0, 0};
  return graph;
}

std::vector<Awkward> awkward_graphs() {
  return {{"star", graph_of(7, {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}, {0, 6}}, true)},
          {"path", graph_of(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}}, true)},
          {"bipartite", graph_of(7, {{0, 2}, {0, 3}, {0, 4}, {0, 5}, {0, 6}, {1, 2}, {1, 3}}, true)},
          {"one-way", graph_of(6, {{1, 0}, {2, 0}, {3, 0}, {0, 4}, {4, 5}, {5, 3}}, false)},
          {"mutual and one-way", mixed_follows()},
          {"untidy", untidy_follows(), 15},
          {"untidy, private on trying", untidy_follows(), 15, false}};
}

std::vector<double> stationary_distribution(Method method, MemoryGraph& graph, std::size_t accounts) {
  std::vector<double> shares(accounts);
  for (std::size_t index = 0; index < accounts; ++index) {
    const auto slots = static_cast<double>(graph.neighbours(key_at(index))->slots.size());
    shares[index] = method == Method::srw || method == Method::nbrw ? slots : std::min(slots, 1.0);
  }
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  return shares;
}

// Each account's share of the visits must lie within five standard errors, by batch means, of its exact value. A walk
// that mixes slowly goes on until those errors are small.
testing::AssertionResult is_exact(Walk& walk, const Plan& plan, const Awkward& awkward,
                                  std::size_t batch_rounds = 3000) {
  constexpr std::size_t batches = 40;
  const ServedGraph served{awkward.graph};
  MemoryGraph graph{served, {paid_counts, awkward.max_degree, 0, awkward.profiles_show_privacy}};
  const Trace trace =
      crawl_in_memory(walk, plan, graph, {.steps = static_cast<std::int64_t>(batches * batch_rounds) - 1}).trace;
  if (trace.rounds() != batches * batch_rounds) return testing::AssertionFailure() << "the walk ended early";
  const std::size_t batch_visits = batch_rounds * plan.walkers;
  std::vector<std::array<double, batches>> shares(served.size());
  for (std::size_t place = 0; place < trace.visits.size(); ++place) {
    shares[index_of(trace.visits[place].account)][place / batch_visits] += 1.0 / static_cast<double>(batch_visits);
  }
  const auto exact = stationary_distribution(plan.method, graph, served.size());
  for (std::size_t index = 0; index < exact.size(); ++index) {
    const double mean = std::reduce(shares[index].begin(), shares[index].end()) / batches;
    double squares = 0;
    for (const double share : shares[index]) squares += (share - mean) * (share - mean);
    const double error = std::sqrt(squares / (batches - 1) / batches);
    if (error > 0.003 && batch_rounds < 20'000) return is_exact(walk, plan, awkward, 4 * batch_rounds);
    if (std::abs(mean - exact[index]) > 5 * error + 1e-9 || error > 0.003) {
      return testing::AssertionFailure() << awkward.name << ": account " << index << " has " << mean << " ± " << error
                                         << " of the visits, not " << exact[index];
    }
  }
  return testing::AssertionSuccess();
}

class Exactness : public testing::TestWithParam<Variant> {};

TEST_P(Exactness, VisitsFollowTheStationaryDistribution) {
  const Plan& plan = GetParam().plan;
  for (const Awkward& awkward : awkward_graphs()) {
    EXPECT_TRUE(is_exact(*make_walk(plan, {key_at(0), key_at(3)}), plan, awkward));
  }
}

INSTANTIATE_TEST_SUITE_P(Walks, Exactness, testing::ValuesIn(exact_variants()), variant_name);

enum class Flaw : std::uint8_t { none, accepts_a_tenth_too_often, ignores_long_lists, draws_twice };

class FlawedMetropolis final : public Walk {
 public:
  FlawedMetropolis(const Plan& plan, Flaw flaw) : walkers_(plan, {key_at(0), key_at(3)}), flaw_(flaw) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) -> std::optional<Visit> {
      const double width = width_of(*graph.profile(here.account), here.slots);
      const std::uint64_t slot = rng.below(static_cast<std::uint64_t>(width));
      if (slot >= here.slots.size()) return here.stay();
      const Profile stated = *graph.profile(here.slots[slot]);
      const Neighbours list = *graph.neighbours(here.slots[slot]);
      double draw = rng.unit() / (flaw_ == Flaw::accepts_a_tenth_too_often ? 1.1 : 1);
      if (!can_stand_on(list) || draw * stated.degree >= width) return here.stay();
      if (flaw_ == Flaw::draws_twice) draw = rng.unit();
      if (flaw_ != Flaw::ignores_long_lists && draw * width_of(stated, list.slots) >= width) return here.stay();
      return Visit{here.slots[slot], Move::edge};
    });
    walkers_.commit(round);
    return Progress::stepped;
  }

  void archive(Archive&) override {}

 private:
  Lockstep walkers_;
  Flaw flaw_;
};

TEST(ExactnessCheck, FailsWhenTheAcceptanceRuleIsBroken) {
  const Plan plan = plan_of(Method::mhrw);
  const auto passes_everywhere = [&](Flaw flaw) {
    return std::ranges::all_of(awkward_graphs(), [&](const Awkward& awkward) {
      FlawedMetropolis walk{plan, flaw};
      return static_cast<bool>(is_exact(walk, plan, awkward));
    });
  };
  EXPECT_TRUE(passes_everywhere(Flaw::none));
  EXPECT_FALSE(passes_everywhere(Flaw::accepts_a_tenth_too_often));
  EXPECT_FALSE(passes_everywhere(Flaw::ignores_long_lists));
  EXPECT_FALSE(passes_everywhere(Flaw::draws_twice));
}

TEST(UniformMethod, DrawsEveryMemberEquallyAndNobodyElse) {
  const Graph graph = untidy_follows();
  const ServedGraph served{graph};
  MemoryGraph view{served, {free_counts}};
  const MemoryCrawl crawl = crawl_in_memory(plan_of(Method::uniform, 9), {}, view, {.steps = 9999});
  for (std::size_t index = 0; index < graph.size(); ++index) {
    const auto visits = std::ranges::count(crawl.trace.visits, key_at(index), &Visit::account);
    const bool member = index != 8 && index != 9;
    EXPECT_NEAR(static_cast<double>(visits), member ? 10'000 : 0, member ? 500 : 0) << index;
  }
}

}  // namespace
}  // namespace saunter::walk_tests
