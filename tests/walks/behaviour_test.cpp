#include <gtest/gtest.h>

#include "base/errors.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/walks/metrics.hpp"
#include "sampling/walks/metropolis/believed_degrees.hpp"
#include "tests/walks/fixtures.hpp"

namespace saunter::walk_tests {
namespace {

MemoryCrawl crawl_of(Plan plan, const Graph& graph, const CostModel& costs, const Budget& budget,
                     const std::vector<AccountKey>& seeds = {}) {
  const ServedGraph served{graph};
  plan.lists_carry_counts = costs.lists_carry_counts;
  plan.profile_carries_lists = costs.profile_carries_lists;
  MemoryGraph view{served, {costs}};
  return crawl_in_memory(plan, seeds, view, budget);
}

double stay_share(const Trace& trace, GraphView& graph) {
  WalkMeter meter{graph};
  meter.add(trace.visits);
  return meter.metrics().stay_share();
}

TEST(Nbrw, NeverGoesStraightBackAlongMutualFollows) {
  const Trace trace = crawl_of(plan_of(Method::nbrw, 1), generated("ba:50,m=2"), free_counts, {.steps = 5000}).trace;
  for (std::size_t step = 2; step < trace.rounds(); ++step)
    ASSERT_NE(trace.at(step, 0).account, trace.at(step - 2, 0).account);
}

TEST(Bfs, VisitsByDistanceSkipsDeadEndsAndEnds) {
  Graph graph = graph_of(7, {{0, 4}, {0, 2}, {2, 1}, {4, 3}, {1, 5}, {0, 6}}, true);
  graph.states.resize(7);
  graph.states[6] = AccountState::hidden_lists;
  const Trace trace = crawl_of(plan_of(Method::bfs, 1), graph, free_counts, {.steps = 100}, {key_at(0)}).trace;
  std::vector<std::size_t> order;
  order.reserve(trace.visits.size());
  for (const Visit& visit : trace.visits) order.push_back(index_of(visit.account));
  EXPECT_EQ(order, (std::vector<std::size_t>{0, 2, 4, 1, 3, 5}));
}

TEST(Starts, AreDealtInTurnOrDrawnFromAccountsWithLists) {
  const Graph graph = graph_of(20, {{3, 4}}, false);
  const ServedGraph served{graph};
  MemoryGraph view{served, {}};
  const Plan plan = plan_of(Method::mhrw, 3);
  const std::vector seeds{key_at(4), key_at(3)};
  EXPECT_EQ(choose_starts(plan, seeds, view), (std::vector{key_at(4), key_at(3), key_at(4)}));
  const auto drawn = *choose_starts(plan, {}, view);
  ASSERT_EQ(drawn.size(), 3U);
  for (const AccountKey start : drawn) EXPECT_TRUE(start == key_at(3) || start == key_at(4));
  MemoryGraph nobody{served, {.max_degree = 0}};
  EXPECT_THROW(choose_starts(plan, {}, nobody), UsageError);
}

TEST(DegreeTallies, GiveThePapersProposals) {
  const DegreeTally tally{{4, 1, 4, 16}, 0.5};
  EXPECT_DOUBLE_EQ(tally.beta_chance(4), 0.5 / (1 + 0.5 + 0.5 + 0.25));
  EXPECT_DOUBLE_EQ(tally.reselect_chance(1), 7.0 / 16);
  EXPECT_DOUBLE_EQ(tally.reselect_chance(4), 4.0 / 16);
  EXPECT_DOUBLE_EQ(tally.reselect_chance(16), 1.0 / 16);
}

TEST(CostReduction, LiveUsesADegreeAtOnceAndEpochsOnlyOnceQueriesHaveDoubled) {
  const Graph star = generated("star:300");
  const ServedGraph served{star};
  MemoryGraph view{served, {}};
  for (const KnownDegrees kind : {KnownDegrees::epochs, KnownDegrees::live}) {
    BelievedDegrees degrees{plan_of(Method::beta_mhrw, 1, {.known_degrees = kind, .beta = 1})};
    const auto leaf_chance = [&] { return degrees.tally(view, key_at(0), star.slots(key_at(0)))->beta_chance(2); };
    const auto chance_knowing = [](double leaves) { return 1 / (2 * leaves + 2 * (299 - leaves) / 4); };
    for (const int leaf : {1, 2}) degrees.learn({key_at(leaf)});
    degrees.begin(8);
    EXPECT_DOUBLE_EQ(leaf_chance(), chance_knowing(2));
    degrees.learn({key_at(3)});
    degrees.end_round();
    EXPECT_DOUBLE_EQ(leaf_chance(), chance_knowing(kind == KnownDegrees::live ? 3 : 2));
    degrees.learn({key_at(4)});
    degrees.end_round();
    EXPECT_DOUBLE_EQ(leaf_chance(), chance_knowing(4));
  }
}

TEST(CostReduction, BeginsAsMhrwUnderItsOwnPhase) {
  const Graph graph = generated("ba:2000");
  const ServedGraph served{graph};
  MemoryGraph view{served, {paper_costs}};
  Plan plan = plan_of(Method::beta_mhrw);
  plan.mhrw_steps = 20;
  const auto walk = make_walk(plan, {key_at(5), key_at(6)});
  const auto plain = make_walk(plan_of(Method::mhrw), {key_at(5), key_at(6)});
  EXPECT_EQ(walk->phase(), "mhrw");
  EXPECT_EQ(crawl_in_memory(*walk, plan, view, {.steps = 20}).trace.visits,
            crawl_in_memory(*plain, plan, view, {.steps = 20}).trace.visits);
  EXPECT_EQ(walk->phase(), "walk");
}

TEST(CostReduction, CountsItsOwnQueriesAsTheGraphDoes) {
  const Graph graph = generated("ba:2000");
  const ServedGraph served{graph};
  for (const CostModel& costs : {paper_costs, paid_counts}) {
    Plan plan = plan_of(Method::reselect_mhrw, 1);
    plan.profile_carries_lists = costs.profile_carries_lists;
    plan.mhrw_steps = 10'000;
    plan.mhrw_queries = 100;
    MemoryGraph view{served, {costs}};
    const auto walk = make_walk(plan, {key_at(5)});
    for (std::vector<Visit> round(1); walk->phase() == "mhrw"; walk->advance(view, round)) {
      ASSERT_LT(view.settle().queries, 100);
    }
    EXPECT_GE(view.settle().queries, 100);
  }
}

TEST(CostReduction, SavesQueriesAndBothWalksStayLessThanMhrw) {
  const Graph graph = generated("ba:10000");
  const ServedGraph served{graph};
  MemoryGraph view{served, {}};
  const auto crawl = [&](const Plan& plan) { return crawl_of(plan, graph, paper_costs, {.steps = 1000}); };
  const double plain_stays = stay_share(crawl(plan_of(Method::mhrw)).trace, view);
  for (const Method method : {Method::beta_mhrw, Method::reselect_mhrw}) {
    const MemoryCrawl exact = crawl(plan_of(method, 2, {.cost_reduction = false}));
    EXPECT_LT(stay_share(exact.trace, view), 0.8 * plain_stays);
    EXPECT_LT(3 * crawl(plan_of(method)).spent().queries, exact.spent().queries);
    Plan reduced = plan_of(method);
    reduced.profile_carries_lists = true;
    EXPECT_LE(least_queries_without_cost_reduction(reduced, exact.trace, view), exact.spent().queries);
    EXPECT_GT(least_queries_without_cost_reduction(reduced, exact.trace, view), exact.spent().queries / 2);
  }
}

TEST(MemoryCosts, CountPagesBatchesAndMoney) {
  const Graph graph = graph_of(7, {{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {5, 6}}, false);
  const ServedGraph served{graph};
  std::vector<Profile> profiles;
  for (const bool carried : {false, true}) {
    MemoryGraph view{served, {{2, 3, carried, false, Money{10}}}};
    view.profiles(view.neighbours(key_at(0))->slots, profiles);
    view.neighbours(key_at(0));
    const Spending spent = view.settle();
    EXPECT_EQ(spent.queries, carried ? 2 : 7);
    EXPECT_EQ(spent.requests, 3 + (carried ? 1 : 2));
    EXPECT_EQ(spent.records, carried ? 6 : 11);
    EXPECT_EQ(spent.money, Money{10} * spent.records);
  }
}

TEST(MemoryCosts, WhereListsCarryCountsOnlyTheSeedsAreLookedUp) {
  const Graph graph = generated("ba:30");
  const std::vector seeds{key_at(0), key_at(1), key_at(20)};
  for (const Method method : {Method::bfs, Method::mhrw, Method::usde}) {
    const Spending spent = crawl_of(plan_of(method, 3), graph, free_counts, {.steps = 3000}, seeds).spent();
    EXPECT_EQ(spent.queries, 3 + 30) << name_of(method);
    EXPECT_EQ(spent.requests, 1 + 2 * 30) << name_of(method);
  }
}

TEST(MemoryCosts, UntidyAccountsLookAsTheyDoThroughAnApi) {
  Graph graph = graph_of(5, {{1, 0}, {2, 0}, {3, 0}, {4, 0}}, false);
  graph.states = {AccountState::ok, AccountState::hidden_lists, AccountState::suspended, AccountState::opted_out,
                  AccountState::ok};
  const ServedGraph served{graph};
  MemoryGraph view{served, {}};
  EXPECT_EQ(view.profile(key_at(0))->degree, 4U);
  EXPECT_TRUE(std::ranges::equal(view.neighbours(key_at(0))->slots, std::array{key_at(1), key_at(3), key_at(4)}));
  EXPECT_TRUE(view.profile(key_at(1))->counted);
  EXPECT_EQ(view.neighbours(key_at(1))->state, AccountState::hidden_lists);
  EXPECT_FALSE(view.profile(key_at(3))->counted);
  EXPECT_EQ(view.profile(key_at(3))->degree, 0U);
  EXPECT_EQ(MemoryGraph(served, {.max_degree = 3}).neighbours(key_at(0))->state, AccountState::too_large);
}

TEST(MemoryBudget, IsNeverPassedAndASmallerOneGivesAPrefix) {
  const Graph graph = generated("social:5000");
  const MemoryCrawl large = crawl_of(plan_of(Method::nbrw), graph, paid_counts, {.requests = 500});
  const MemoryCrawl small = crawl_of(plan_of(Method::nbrw), graph, paid_counts, {.records = 3000});
  EXPECT_LE(large.spent().requests, 500);
  EXPECT_LE(small.spent().records, 3000);
  EXPECT_GT(large.spent(small.trace.rounds() + 1).records, 3000);
  EXPECT_EQ(large.rounds_within({.records = 3000}), small.trace.rounds());
  EXPECT_TRUE(std::ranges::equal(small.trace.visits, std::span{large.trace.visits}.first(small.trace.visits.size())));
}

TEST(MemoryBudget, ARunEndsWhenNothingIsLeftToFetch) {
  EXPECT_EQ(
      crawl_of(plan_of(Method::srw), generated("ba:20"), paper_costs, {.queries = 1000}, {key_at(0)}).spent().queries,
      20);
}

}  // namespace
}  // namespace saunter::walk_tests
