// Networks and seeds on which a walk is most likely to be confident and wrong.
#include <gmock/gmock.h>

#include <numeric>

#include "base/random.hpp"
#include "lab/generators/generators.hpp"
#include "sampling/weights/estimators.hpp"
#include "tests/estimation/trial.hpp"

namespace saunter::estimation_tests::hard_cases {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::vector<AccountKey> every_nth(std::size_t count, std::size_t gap) {
  std::vector<AccountKey> seeds(count);
  for (std::size_t index = 0; index < count; ++index) seeds[index] = key_at(index * gap + gap / 2);
  return seeds;
}

TEST(HardCases, ARegionThatIsEnteredLateGetsItsWeight) {
  const KnownNetwork barbell{"barbell:3000", true};
  const Budget budget{.requests = 4400};
  int entered = 0, covered = 0;
  for (std::uint64_t run = 0; run < 20; ++run) {
    const Trial trial{barbell, planned(Method::balanced, budget, run), every_nth(8, 180), budget};
    const auto seen = static_cast<double>(trial.sample.rows.size());
    EXPECT_GE(trial.sample.population_size.value().value, seen);
    if (seen < 2900) continue;
    ++entered;
    EXPECT_THAT(trial.sample.diagnosis.advice, Contains(HasSubstr("entered a whole region")));
    covered += covers(trial.mean_followers(), barbell.mean_followers()) ? 1 : 0;
    EXPECT_NEAR(trial.mean_followers().value, barbell.mean_followers(), 1.5) << "one half alone has about 20";
  }
  EXPECT_GE(entered, 15);
  EXPECT_GE(covered, entered - 4);
}

TEST(HardCases, ARegionThatIsNeverEnteredShowsInDraws) {
  const KnownNetwork barbell{"barbell:20000", true};
  const Budget budget{.requests = 5000};
  for (std::uint64_t run = 0; run < 5; ++run) {
    const Plan plan = make_plan({}, {counts_in_lists, budget, {}, 8, run, true});
    const Trial trial{barbell, plan, every_nth(8, 1000), budget};
    EXPECT_TRUE(trial.mean_followers().verdict != Verdict::converged ||
                covers(trial.mean_followers(), barbell.mean_followers()));
  }
}

TEST(HardCases, TheLastOfManySeedsCountsToo) {
  const KnownNetwork barbell{"barbell:20000", true};
  const Budget budget{.requests = 3000};
  auto seeds = every_nth(99, 100);
  seeds.push_back(key_at(19'000));
  for (std::uint64_t run = 0; run < 3; ++run) {
    const Trial trial{barbell, planned(Method::balanced, budget, run, seeds.size()), seeds, budget};
    EXPECT_NEAR(trial.mean_followers().value, barbell.mean_followers(), 3);
  }
}

TEST(HardCases, ABottleneckIsFoundWithAnyNumberOfWalkers) {
  const KnownNetwork barbell{"barbell:8000", true};
  for (const std::uint32_t walkers : {32, 200}) {
    const Budget budget{.steps = 4000 / walkers};
    const Plan plan = make_plan({.method = Method::nbrw, .walkers = walkers}, {counts_in_lists, budget, {}, walkers});
    const Trial trial{barbell, plan, every_nth(walkers, 8000 / walkers), budget};
    EXPECT_THAT(trial.sample.diagnosis.advice, Contains(HasSubstr("Crawl each region"))) << walkers;
  }
}

TEST(HardCases, ManyWalkersWithFewStepsAreNotThrownAway) {
  const KnownNetwork network{"social:30000"};
  const Budget budget{.steps = 25};
  const auto diagnosis = [&](Method method) {
    const Plan plan = make_plan({.method = method, .walkers = 256}, {counts_in_lists, budget, {}, 0, 1});
    return Trial{network, plan, {}, budget}.sample.diagnosis;
  };
  EXPECT_EQ(diagnosis(Method::balanced).verdict, Verdict::converged);
  EXPECT_THAT(diagnosis(Method::mhrw).advice, testing::ElementsAre(HasSubstr("too short")));
  EXPECT_GT(diagnosis(Method::mhrw).growth, 1.5);
}

// 5,000 accounts are tied among themselves, and each of these and of 5,000 others follows account 0.
Graph with_a_celebrity() {
  const Graph core = *generate_graph("ba:5000", true);
  std::vector<std::uint64_t> ids(10'001);
  std::iota(ids.begin(), ids.end(), 1);
  std::vector<Follow> follows;
  for (std::size_t index = 1; index < ids.size(); ++index) {
    follows.push_back({key_at(index), key_at(0)});
    if (index > core.size()) continue;
    for (const AccountKey far : core.list(key_at(index - 1), Direction::following))
      follows.push_back({key_at(index), key_at(index_of(far) + 1)});
  }
  return {std::move(ids), std::move(follows), false};
}

TEST(HardCases, ThoseWhoFollowOnlyACelebrityAreReachedOrCounted) {
  const KnownNetwork network{with_a_celebrity()};
  const auto seeds = every_nth(8, 500);
  const Budget budget{.records = 60'000};
  const Plan plan = planned(Method::automatic, budget, 1);
  ASSERT_LT(plan.max_degree, 10'000);
  const Trial past{network, plan, seeds, budget};
  EXPECT_NEAR(past.mean_followers().value / network.mean_followers(), 1, 0.03);
  EXPECT_EQ(past.sample.diagnosis.verdict, Verdict::converged);
  EXPECT_EQ(past.sample.share_out_of_reach.value().value, 0);

  for (const Method method : {Method::balanced, Method::nbrw}) {
    const Plan limited = make_plan({.method = method, .max_degree = 1000}, {counts_in_lists, budget, {}, 8, 1});
    const Trial shut_out{network, limited, seeds, budget};
    EXPECT_EQ(shut_out.mean_followers().verdict, Verdict::approximate);
    EXPECT_NEAR(shut_out.sample.share_out_of_reach.value().value, 0.5, 0.05);
    EXPECT_THAT(shut_out.sample.diagnosis.advice, Contains(HasSubstr("out of the walk's reach")));
  }
}

TEST(HardCases, ACelebrityThatHidesNobodyDoesNoHarm) {
  const KnownNetwork network{"ba:20000,m=4", true};
  const Budget budget{.requests = 2000};
  for (std::uint64_t run = 0; run < 10; ++run) {
    const Plan plan = make_plan({.max_degree = 400}, {counts_in_lists, budget, {}, 8, run, true});
    const Trial trial{network, plan, every_nth(8, 2000), budget};
    EXPECT_EQ(trial.sample.diagnosis.verdict, Verdict::converged);
  }
}

TEST(HardCases, ATraitThatClustersIsUnsettledWhereOthersAreNot) {
  MeanEstimator clustered{16}, scattered{16};
  for (std::size_t account = 0; account < 1600; ++account) {
    std::array<float, 16> replicates{};
    replicates.fill(1);
    replicates[account / 100] = 0;
    clustered.add(account < 800 ? 1 : 0, {1, replicates});
    scattered.add(Rng{account}.unit(), {1, replicates});
  }
  EXPECT_EQ(clustered.result(Verdict::converged).verdict, Verdict::not_converged);
  EXPECT_EQ(scattered.result(Verdict::converged).verdict, Verdict::converged);
}

}  // namespace
}  // namespace saunter::estimation_tests::hard_cases
