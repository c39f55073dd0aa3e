#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "sampling/walks/methods.hpp"
#include "tests/estimation/trial.hpp"

namespace saunter::estimation_tests {
namespace {

// A hub, a triangle and a tail, with mutual and one-way follows. Account 7 is private and 9 has opted out; 3 and 5
// state more than they list, and 8 less.
Graph awkward_graph() {
  const std::vector<std::pair<int, int>> pairs{{0, 1}, {1, 0}, {2, 0}, {3, 0},  {0, 4},   {1, 2},  {2, 3},
                                               {3, 5}, {5, 3}, {5, 6}, {6, 7},  {7, 6},   {4, 7},  {6, 8},
                                               {8, 6}, {8, 9}, {5, 9}, {8, 10}, {10, 11}, {11, 10}};
  std::vector<Follow> follows;
  follows.reserve(pairs.size());
  for (const auto& [source, target] : pairs) follows.push_back({key_at(source), key_at(target)});
  std::vector<std::uint64_t> ids(12);
  std::iota(ids.begin(), ids.end(), 1);
  Graph graph{std::move(ids), std::move(follows), false};
  graph.states.resize(12);
  graph.states[7] = AccountState::hidden_lists;
  graph.states[9] = AccountState::opted_out;
  graph.count_errors.resize(24);
  graph.count_errors[2 * 3] = 3;
  graph.count_errors[2 * 5 + 1] = 1;
  graph.count_errors[2 * 8 + 1] = -2;
  return graph;
}

// A set S that is full after one list keeps the walk touring for ever, so this tests the tours' own arithmetic.
TEST(TourWeights, AreEqualOnAnAwkwardGraph) {
  const KnownNetwork network{awkward_graph()};
  for (const bool profiles_show_privacy : {true, false}) {
    for (const Scarce scarce : {Scarce::requests, Scarce::records}) {
      const Plan plan{.method = Method::balanced, .random_seed = 1, .burn_in = 0, .scarce = scarce, .most_seen = 1};
      const Trial trial{network, plan, std::array{key_at(0)}, {.steps = 30'000}, profiles_show_privacy};
      ASSERT_EQ(trial.sample.rows.accounts, network.population());
      for (const double weight : trial.sample.rows.weight) EXPECT_NEAR(weight * 11, 1, 0.04);
      EXPECT_NEAR(trial.sample.population_size->value, 11, 0.2);
    }
  }
}

TEST(VisitWeights, AreEqualOnAnAwkwardGraphForThoseVisited) {
  const KnownNetwork network{awkward_graph()};
  for (const Method method : {Method::mhrw, Method::srw, Method::nbrw}) {
    const Trial trial{network, {.method = method, .random_seed = 1}, std::array{key_at(0)}, {.steps = 60'000}};
    ASSERT_EQ(trial.sample.rows.accounts.size(), 10U);
    for (const double weight : trial.sample.rows.weight) EXPECT_NEAR(weight * 10, 1, 0.06) << name_of(method);
  }
}

TEST(TourWeights, AreExactOnceEverythingIsSeen) {
  const KnownNetwork network{"social:600,degree=8,untidy=0.15"};
  const Budget budget{.steps = 3000};
  const Trial trial{network, planned(Method::balanced, budget, 1), network.popular_seeds(), budget, false};
  EXPECT_EQ(trial.trace.rounds(), 3001U);
  EXPECT_EQ(trial.sample.rows.accounts, network.population());
  const Estimate mean = trial.mean_followers();
  EXPECT_NEAR(mean.value, network.mean_followers(), 1e-9);
  EXPECT_NEAR(*mean.high, *mean.low, 1e-9);
  EXPECT_EQ(mean.verdict, Verdict::converged);
  EXPECT_EQ(trial.sample.population_size->value, network.population().size());
}

TEST(Weights, AreValidForEveryWalkAndLength) {
  const KnownNetwork network{"social:3000,degree=10,untidy=0.2"};
  for (std::size_t number = 1; number < method_names().size(); ++number) {
    if (is_survey(static_cast<Method>(number))) continue;
    for (const std::uint32_t walkers : {1, 3, 20}) {
      for (const std::int64_t steps : {0, 1, 7, 60}) {
        const Plan plan =
            make_plan({.method = static_cast<Method>(number), .walkers = walkers}, {counts_in_lists, {.steps = steps}});
        SCOPED_TRACE(testing::Message() << name_of(plan.method) << ", " << walkers << " walkers, " << steps
                                        << " steps");
        const Trial trial{network, plan, network.popular_seeds(), {.steps = steps}, false};
        const WeightedRows& weights = trial.sample.rows;
        EXPECT_TRUE(std::ranges::is_sorted(weights.accounts));
        EXPECT_GT(std::ranges::min(weights.weight), 0);
        EXPECT_TRUE(std::ranges::all_of(weights.replicate_weight, [](float weight) { return weight >= 0; }));
        EXPECT_NEAR(std::reduce(weights.weight.begin(), weights.weight.end()), 1, 1e-9);
        EXPECT_NEAR(std::accumulate(weights.replicate_weight.begin(), weights.replicate_weight.end(), 0.0),
                    weights.replicates, 1e-4);
      }
    }
  }
}

TEST(Weights, OfNoVisitsAreEmpty) {
  const KnownNetwork network{"ba:100"};
  MemoryGraph graph{network.served(), {counts_in_lists}};
  for (const Method method : {Method::balanced, Method::mhrw}) {
    const Sample sample = weigh({.method = method}, {.walkers = 8}, graph);
    EXPECT_EQ(sample.rows.size(), 0U);
    EXPECT_EQ(sample.diagnosis.verdict, Verdict::not_converged);
  }
}

// Hides one account, as `forget` does, and counts the profiles read.
class WatchedGraph final : public GraphView {
 public:
  WatchedGraph(GraphView& inner, AccountKey forgotten) : inner_(inner), forgotten_(forgotten) {}

  std::optional<Profile> profile(AccountKey account) override {
    ++reads;
    return account == forgotten_ ? Profile{0, AccountState::forgotten, false} : inner_.profile(account);
  }
  bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) override {
    out.clear();
    for (const AccountKey account : accounts) out.push_back(*profile(account));
    return true;
  }
  std::optional<Neighbours> neighbours(AccountKey account) override {
    return account == forgotten_ ? Neighbours{.state = AccountState::forgotten} : inner_.neighbours(account);
  }
  std::optional<AccountKey> draw(std::uint64_t place) override { return inner_.draw(place); }

  std::size_t reads = 0;

 private:
  GraphView& inner_;
  AccountKey forgotten_;
};

TEST(TourWeights, SurviveForgettingTheLargestSeed) {
  const KnownNetwork network{"social:20000,degree=10"};
  const auto seeds = network.popular_seeds();
  const Budget budget{.requests = 2000};
  constexpr int runs = 10;
  double shift = 0;
  for (int run = 0; run < runs; ++run) {
    Trial trial{network, planned(Method::balanced, budget, run), seeds, budget};
    WatchedGraph graph{trial.graph, seeds[0]};
    const Sample after = weigh(trial.plan, trial.trace, graph);
    EXPECT_THAT(after.rows.accounts, testing::Not(testing::Contains(seeds[0])));
    shift += trial.mean_followers(after).value / runs;
  }
  const auto size = static_cast<double>(network.population().size());
  const double truth = (network.mean_followers() * size - network.followers(seeds[0])) / (size - 1);
  EXPECT_NEAR(shift / truth, 1, 0.02);
}

TEST(TourWeights, HardlyMoveWhenAVisitedAccountIsForgotten) {
  const KnownNetwork network{"social:20000,degree=10"};
  const Budget budget{.requests = 2000};
  Trial trial{network, planned(Method::balanced, budget, 1), network.popular_seeds(), budget};
  for (std::size_t round = 0; round < trial.trace.rounds(); round += 8) {
    WatchedGraph graph{trial.graph, trial.trace.at(round, 0).account};
    // A visit is one of a thousand, and only its own credit is lost.
    EXPECT_NEAR(weigh(trial.plan, trial.trace, graph).population_size->value / trial.sample.population_size->value, 1,
                0.005)
        << "round " << round;
  }
}

constexpr parameters::Touring retuned{5, 2, 0.5, 2, 2, 0.1, 0.2, 0.1, 0.8, 30, 8, 50};

TEST(TourWeights, OfAnOldCrawlStayAsTheyWereWhenTheWalkIsRetuned) {
  const KnownNetwork network{"social:5000,degree=10"};
  const Budget budget{.requests = 1000};
  Trial old{network, planned(Method::balanced, budget, 1), network.popular_seeds(), budget};
  Plan plan = old.plan;
  plan.touring = retuned;
  ASSERT_NE((Trial{network, plan, network.popular_seeds(), budget}.trace.visits), old.trace.visits);
  const Sample again = weigh(plan, old.trace, old.graph);
  EXPECT_EQ(again.rows.weight, old.sample.rows.weight);
  EXPECT_EQ(again.rows.replicate_weight, old.sample.rows.replicate_weight);
}

TEST(TourWeights, AreEqualUnderAnotherTuning) {
  const KnownNetwork network{awkward_graph()};
  const Plan plan{.method = Method::balanced, .random_seed = 1, .burn_in = 0, .most_seen = 1, .touring = retuned};
  const Trial trial{network, plan, std::array{key_at(0)}, {.steps = 30'000}};
  ASSERT_EQ(trial.sample.rows.accounts, network.population());
  for (const double weight : trial.sample.rows.weight) EXPECT_NEAR(weight * 11, 1, 0.04);
}

TEST(TourWeights, ReadAHubsListOnlyAFewTimes) {
  const KnownNetwork star{"star:20000"};
  // The hub is on the frontier of a set S that is full, so tours keep coming back to it.
  const Plan plan{.method = Method::balanced, .walkers = 1, .burn_in = 0, .most_seen = 1};
  Trial trial{star, plan, std::array{key_at(1)}, {.steps = 1000}};
  ASSERT_GT(std::ranges::count(trial.trace.visits, key_at(0), &Visit::account), 300);
  WatchedGraph graph{trial.graph, no_account};
  weigh(plan, trial.trace, graph);
  EXPECT_LT(graph.reads, 4 * 40'000U);
}

TEST(RunningMeans, ApproachTheTruthForEachWalker) {
  const KnownNetwork network{"powerlaw:20000,degree=10"};
  for (const Method method : {Method::balanced, Method::nbrw}) {
    const Budget budget{.steps = 1500};
    Trial trial{network, planned(method, budget, 1), network.popular_seeds(), budget};
    const auto means = running_means(
        trial.plan, trial.trace, trial.graph, [&](AccountKey account) { return network.followers(account); },
        std::array<std::size_t, 2>{0, 1501});
    ASSERT_EQ(means.size(), 8U);
    for (const auto& walker : means) {
      EXPECT_TRUE(std::isnan(walker[0]));
      EXPECT_NEAR(walker[1] / network.mean_followers(), 1, 0.12) << name_of(method);
    }
  }
}

}  // namespace
}  // namespace saunter::estimation_tests
