// What a walk makes of its seeds, and of a budget that is raised.
#include <gmock/gmock.h>

#include "results/estimates/refresh.hpp"
#include "tests/crawl/rig.hpp"

namespace saunter::rig::widening {
namespace {

Estimate mean_followers(const Rig& rig) { return refresh_findings(rig.config.database).mean_followers.value(); }

// Accounts 1 to 30 form a ring. They and all others follow account 0.
std::shared_ptr<const Graph> ring_and_celebrity(std::size_t accounts) {
  std::vector<std::uint64_t> ids{1};
  std::vector<Follow> follows;
  for (std::size_t index = 1; index < accounts; ++index) {
    ids.push_back(index + 1);
    follows.push_back({key_at(index), key_at(0)});
    if (index <= 30) follows.push_back({key_at(index), key_at(index % 30 + 1)});
  }
  return std::make_shared<const Graph>(std::move(ids), std::move(follows), false);
}

TEST(RaisedBudget, GoesOnPastAccountsThatWereTooLarge) {
  Rig rig("twitter", ring_and_celebrity(1500));
  rig.config.walk = {};
  rig.use_seeds({"5", "20"});
  rig.config.budget.money = Money::from_dollars(10);
  EXPECT_TRUE(rig.run().exhausted);
  EXPECT_NEAR(mean_followers(rig).value, (1499.0 + 30) / 31, 1e-9);
  EXPECT_EQ(rig.number("SELECT value > 0.9 FROM estimates WHERE statistic = 'share_out_of_reach'"), 1);
  const auto before = rig.visits();

  rig.config.budget = {.requests = 400, .money = Money::from_dollars(3000)};
  rig.run();
  auto after = rig.visits();
  after.resize(before.size());
  EXPECT_TRUE(after == before);
  EXPECT_NEAR(mean_followers(rig).value, (1499.0 + 30) / 1500, 0.02);
  EXPECT_EQ(rig.number("SELECT count(*) FROM accounts WHERE state = 'too_large'"), 0);
}

TEST(RaisedBudget, LeavesALimitThatTheUserSet) {
  Rig rig("twitter", ring_and_celebrity(1500));
  rig.config.walk = {.max_degree = 1000};
  rig.use_seeds({"5", "20"});
  for (const double dollars : {10, 3000}) {
    rig.config.budget.money = Money::from_dollars(dollars);
    rig.run();
  }
  EXPECT_EQ(rig.number("SELECT count(*) FROM accounts WHERE state = 'too_large'"), 1);
}

TEST(RaisedBudget, AsAdvisedIsEnough) {
  Rig rig("twitter", generated("social:20000"));
  rig.config.walk = {};
  rig.config.budget.money = Money::from_dollars(10);
  rig.run();
  const Diagnosis first = refresh_findings(rig.config.database).weighing.diagnosis;
  ASSERT_EQ(first.verdict, Verdict::not_converged);
  const std::string opening = "Set budget.money = ";
  ASSERT_THAT(first.advice.back(), testing::StartsWith(opening));
  rig.config.budget.money = Money::from_dollars(std::stod(first.advice.back().substr(opening.size())));
  rig.run();
  EXPECT_EQ(mean_followers(rig).verdict, Verdict::converged);
}

TEST(Seeds, ThatCannotBeVisitedGiveWayToTheOthers) {
  Rig rig("twitter", generated("ba:300"));
  rig.use_seeds({"@nobody", "777", "5", "6"});
  rig.config.budget.steps = 5;
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_THAT(rig.rows("SELECT DISTINCT account_id FROM visits WHERE step = 0"),
              testing::UnorderedElementsAre("5", "6"));
}

TEST(Seeds, AreTakenFromAllOverASortedList) {
  for (const Method method : {Method::balanced, Method::mhrw}) {
    Rig rig("twitter", generated("barbell:2000,degree=6"));
    std::vector<std::string> seeds;
    for (int id = 10; id < 2000; id += 20) seeds.push_back(std::to_string(id));
    rig.use_seeds(seeds);
    rig.config.walk = {.method = method, .walkers = 16};
    rig.config.budget.steps = 2;
    rig.run();
    EXPECT_EQ(rig.number("SELECT count(DISTINCT 0 + account_id > 1000) FROM visits WHERE step = 0"), 2);
  }
}

}  // namespace
}  // namespace saunter::rig::widening
