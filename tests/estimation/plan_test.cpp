#include <gtest/gtest.h>

#include "tests/estimation/trial.hpp"

namespace saunter::estimation_tests {
namespace {

constexpr CostModel counts_by_look_up{.page_size = 100, .batch_size = 25, .requests_per_second = 10};
constexpr CostModel one_query_an_account{.page_size = 1'000'000, .profile_carries_lists = true};
constexpr CostModel a_cent_a_record{
    .page_size = 1000, .batch_size = 100, .lists_carry_counts = true, .price_per_record = {10'000}};

TEST(Auto, ChoosesBalancedUnlessEachDegreeCostsAVisit) {
  const auto method = [](const CostModel& costs, const Budget& budget) {
    return make_plan({}, {costs, budget}).method;
  };
  EXPECT_EQ(method(counts_in_lists, {.requests = 2000}), Method::balanced);
  EXPECT_EQ(method(counts_in_lists, {.steps = 100}), Method::balanced);
  EXPECT_EQ(method(counts_by_look_up, {.requests = 2000}), Method::balanced);
  EXPECT_EQ(method(counts_by_look_up, {.queries = 2000}), Method::nbrw);
  EXPECT_EQ(method(one_query_an_account, {.requests = 2000}), Method::nbrw);
  EXPECT_EQ(method(one_query_an_account, {.steps = 100}), Method::nbrw);
}

TEST(Auto, KnowsWhichBudgetBinds) {
  const Money dollars = Money::from_dollars(500);
  EXPECT_EQ(make_plan({}, {a_cent_a_record, {.requests = 1'000'000, .money = dollars}}).scarce, Scarce::records);
  EXPECT_EQ(make_plan({}, {a_cent_a_record, {.requests = 100, .money = dollars}}).scarce, Scarce::requests);
  EXPECT_EQ(make_plan({}, {a_cent_a_record, {.steps = 100}}).scarce, Scarce::requests);
}

TEST(Auto, LimitsDegreeByTheBudgetInAnyUnit) {
  const auto limit = [](const Circumstances& circumstances) { return make_plan({}, circumstances).max_degree; };
  EXPECT_EQ(limit({a_cent_a_record, {.money = Money::from_dollars(500)}}), 5000U);
  EXPECT_EQ(limit({a_cent_a_record, {.records = 1'000'000}}), 64'000U);
  EXPECT_EQ(limit({a_cent_a_record, {.records = 100'000'000}}), 640'000U);
  EXPECT_EQ(limit({counts_by_look_up, {}, std::chrono::seconds{5000}}),
            limit({counts_by_look_up, {.requests = 50'000}}));
  EXPECT_LT(limit({counts_by_look_up, {.precision = 0.05}}), 1'000'000U);
}

TEST(Auto, UsesAsManyWalkersAsSeedsAndBudgetAllow) {
  EXPECT_EQ(planned(Method::automatic, {.requests = 100'000}, 1, 20).walkers, 20U);
  EXPECT_EQ(planned(Method::automatic, {.requests = 100'000}, 1, 1).walkers, 8U);
  EXPECT_EQ(planned(Method::automatic, {.requests = 100'000}, 1, 0).walkers, 32U);
  EXPECT_EQ(planned(Method::automatic, {.requests = 500}, 1, 20).walkers, 8U);
  EXPECT_EQ(planned(Method::automatic, {.records = 50'000}, 1, 1).walkers, 4U);
  EXPECT_EQ(planned(Method::automatic, {.records = 50'000}, 1, 0).walkers, 8U);
  EXPECT_EQ(planned(Method::automatic, {.steps = 100}, 1, 0).walkers, 8U);
}

TEST(MakePlan, GivesMhrwEnoughWalkersToFillBatches) {
  const auto walkers = [](const CostModel& costs, const Budget& budget) {
    return make_plan({.method = Method::mhrw}, {costs, budget}).walkers;
  };
  EXPECT_EQ(walkers(counts_by_look_up, {.requests = 20'000}), 24U);
  EXPECT_EQ(walkers(counts_by_look_up, {.requests = 2000}), 8U);
  EXPECT_EQ(walkers(counts_by_look_up, {.steps = 20'000}), 8U);
  EXPECT_EQ(walkers(counts_in_lists, {.requests = 20'000}), 8U);
}

TEST(MakePlan, KeepsWhatTheUserSet) {
  const Plan plan = make_plan({.walkers = 3, .max_degree = 77, .burn_in = 0.25}, {counts_in_lists, {.requests = 2000}});
  EXPECT_EQ(plan.walkers, 3U);
  EXPECT_EQ(plan.max_degree, 77U);
  EXPECT_EQ(plan.burn_in, 0.25);
}

TEST(MakePlan, EndsTheMhrwPhaseUnderEveryBudget) {
  const auto plan = [](const Budget& budget) {
    return make_plan({.method = Method::beta_mhrw}, {a_cent_a_record, budget});
  };
  EXPECT_EQ(plan({.steps = 1000}).mhrw_steps, 100);
  EXPECT_EQ(plan({.queries = 1000}).mhrw_queries, 100);
  EXPECT_EQ(plan({.requests = 1000}).mhrw_queries, 100);
  EXPECT_EQ(plan({.money = Money::from_dollars(500)}).mhrw_queries, 100);
  EXPECT_EQ(plan({.precision = 0.05}).mhrw_queries, 1000);
}

}  // namespace
}  // namespace saunter::estimation_tests
