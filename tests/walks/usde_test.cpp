#include "sampling/walks/usde/usde.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "sampling/walks/metrics.hpp"
#include "sampling/walks/metropolis/mhrw.hpp"
#include "tests/walks/fixtures.hpp"

namespace saunter::walk_tests {
namespace {

void first_visit(DummyEdges& state, int account, std::uint32_t degree,
                 const std::vector<std::pair<int, std::uint32_t>>& neighbours, bool past_warmup) {
  std::vector<AccountKey> slots;
  std::vector<Profile> profiles;
  for (const auto& [far, far_degree] : neighbours) {
    slots.push_back(key_at(far));
    profiles.push_back({far_degree});
  }
  state.visit(key_at(account), degree, slots, profiles, past_warmup);
}

TEST(Usde, ReproducesFigureOne) {
  enum : std::uint8_t { v, b1, b2, i };
  DummyEdges state{{.gamma = 2}};
  first_visit(state, v, 5, {{b1, 1}, {b2, 1}, {7, 9}, {8, 9}, {9, 9}}, false);
  EXPECT_NEAR(state.bound(key_at(b1)), 0.8, 1e-6);
  first_visit(state, i, 3, {{4, 5}, {5, 5}, {6, 5}}, true);  // 1 - 3/5 = 0.4 would be stays
  const auto edges = state.edges(key_at(i));
  ASSERT_EQ(edges.size(), 2U);
  EXPECT_NEAR(state.stay_probability(key_at(i)), 0, 1e-6);
  for (const int b : {b1, b2}) {
    EXPECT_EQ(edges[b - b1].far, key_at(b));
    EXPECT_NEAR(edges[b - b1].probability, 0.2, 1e-6);
    first_visit(state, b, 1, {{v, 5}}, false);
    EXPECT_NEAR(state.stay_probability(key_at(b)), 0.6, 1e-6);
  }
}

TEST(Usde, ReproducesFigureTwo) {
  enum : std::uint8_t { w, y, j, m, n };
  DummyEdges state{{}};
  first_visit(state, w, 50, {{j, 20}, {m, 10}}, false);
  EXPECT_NEAR(state.bound(key_at(j)), 0.03, 1e-6);
  EXPECT_NEAR(state.bound(key_at(m)), 0.08, 1e-6);
  first_visit(state, y, 30, {{j, 20}, {n, 40}}, false);
  EXPECT_NEAR(state.bound(key_at(j)), 0.0467, 5e-5);
  EXPECT_EQ(state.bound(key_at(n)), 0);
}

using Transitions = std::map<std::pair<AccountKey, AccountKey>, double>;

// Algorithm 1 as it is printed, with every edge stored. Its bounds are floats, so that they run out at the same time.
Transitions naive_dummy_edges(const Graph& graph, const Trace& trace, const Tuning& tuning) {
  Transitions edges;
  std::set<AccountKey> visited;
  std::deque<AccountKey> queue;
  std::map<AccountKey, float> bounds;
  std::map<AccountKey, double> given;
  for (std::size_t place = 0; place < trace.visits.size(); ++place) {
    const AccountKey here = trace.visits[place].account;
    if (!visited.insert(here).second) continue;
    std::erase(queue, here);
    const auto degree = static_cast<double>(graph.slots(here).size());
    double stay = 1;
    for (const AccountKey far : graph.slots(here)) {
      const auto far_degree = static_cast<double>(graph.slots(far).size());
      stay -= 1 / std::max(degree, far_degree);
      if (far_degree >= degree || visited.contains(far)) continue;
      if (bounds[far] == 0) queue.push_back(far);
      bounds[far] += static_cast<float>(1 / far_degree - 1 / degree);
    }
    stay -= given[here];
    if (place / trace.walkers < tuning.warmup || stay <= tuning.delta) continue;
    for (std::size_t left = std::min<std::size_t>(tuning.gamma, queue.size()); left > 0; --left) {
      const AccountKey far = queue.front();
      queue.pop_front();
      const float probability = std::min(bounds[far], static_cast<float>(stay / tuning.gamma));
      edges[{here, far}] = edges[{far, here}] = probability;
      given[far] += probability;
      bounds[far] -= probability;
      if (bounds[far] > 0) queue.push_back(far);
    }
  }
  return edges;
}

struct UsdeRun {
  UsdeRun(std::string_view name, std::int64_t steps)
      : graph(generated(name)),
        walk(plan, *choose_starts(plan, {}, view)),
        trace(crawl_in_memory(walk, plan, view, {.steps = steps}).trace) {}

  Transitions dummy_edges() const {
    Transitions edges;
    for (std::size_t index = 0; index < graph.size(); ++index) {
      for (const DummyEdge& edge : walk.dummy_edges().edges(key_at(index))) {
        edges[{key_at(index), edge.far}] += edge.probability;
      }
    }
    return edges;
  }

  Plan plan = plan_of(Method::usde, 3, {.warmup = 4, .gamma = 9});
  Graph graph;
  ServedGraph served{graph};
  MemoryGraph view{served, {free_counts}};
  UsdeWalk walk;
  Trace trace;
};

TEST(Usde, PackedEdgesAreThoseOfThePrintedAlgorithm) {
  for (const char* name : {"ba:600", "social:600,degree=8", "star:50"}) {
    const UsdeRun run{name, 150};
    const Transitions expected = naive_dummy_edges(run.graph, run.trace, run.plan.tuning);
    Transitions found = run.dummy_edges();
    EXPECT_GT(found.size(), 20U) << name;
    EXPECT_EQ(found.size(), expected.size()) << name;
    for (const auto& [ends, probability] : expected) ASSERT_NEAR(found[ends], probability, 1e-6) << name;
  }
}

TEST(Usde, TransitionsAreSymmetricAndRowsSumToOne) {
  for (const char* name : {"ba:600", "social:600,degree=8,untidy=0.3"}) {
    const UsdeRun run{name, 200};
    Transitions dummies = run.dummy_edges();
    for (const auto& [ends, probability] : dummies) ASSERT_EQ(dummies.at({ends.second, ends.first}), probability);
    for (const AccountKey account : visited_accounts(run.trace)) {
      const auto slots = run.served.neighbours(account).slots;
      const double stay = run.walk.dummy_edges().stay_probability(account);
      double row = stay;
      for (const DummyEdge& edge : run.walk.dummy_edges().edges(account)) row += edge.probability;
      for (const AccountKey far : slots) {
        const Profile profile = run.served.profile(far);
        if (profile.state == AccountState::ok)
          row += 1.0 / std::max(profile.degree, width_of(run.served.profile(account), slots));
      }
      ASSERT_GT(stay, -1e-6) << name;
      ASSERT_NEAR(row, 1, 1e-6) << name;
    }
  }
}

// Once every account has been visited the chain stops changing, and the walkers must follow Equation 2.
TEST(Usde, WalkersMoveWithTheseProbabilities) {
  const UsdeRun run{"ba:25,m=2", 100'000};
  Transitions expected = run.dummy_edges();
  for (const AccountKey account : visited_accounts(run.trace)) {
    expected[{account, account}] = run.walk.dummy_edges().stay_probability(account);
    for (const AccountKey far : run.graph.slots(account)) {
      expected[{account, far}] +=
          1.0 / static_cast<double>(std::max(run.graph.slots(account).size(), run.graph.slots(far).size()));
    }
  }
  Transitions counted;
  std::map<AccountKey, double> departures;
  for (std::size_t place = 1000 * run.plan.walkers; place < run.trace.visits.size(); ++place) {
    const AccountKey from = run.trace.visits[place - run.plan.walkers].account;
    ++counted[{from, run.trace.visits[place].account}];
    ++departures[from];
  }
  for (const auto& [ends, count] : counted) ASSERT_TRUE(expected.contains(ends));
  for (const auto& [ends, probability] : expected) {
    const double mean = std::max(probability, 0.0) * departures[ends.first];
    EXPECT_NEAR(counted[ends], mean, 5 * std::sqrt(mean) + 1);
  }
}

TEST(Usde, WarmUpCountsOneWalkersSteps) {
  const UsdeRun run{"star:50", 30};
  const auto first = std::ranges::find(run.trace.visits, Move::dummy, &Visit::move);
  const UsdeRun early{"ba:600", 3};
  EXPECT_TRUE(early.dummy_edges().empty());
  EXPECT_GT((first - run.trace.visits.begin()) / run.plan.walkers, 4);
  EXPECT_FALSE(UsdeRun("ba:600", 6).dummy_edges().empty());
}

}  // namespace
}  // namespace saunter::walk_tests
