// Budgets, costs, and the ways in which a crawl ends and goes on.
#include <gmock/gmock.h>

#include <cmath>

#include "base/errors.hpp"
#include "results/estimates/refresh.hpp"
#include "sampling/walks/methods.hpp"
#include "tests/crawl/rig.hpp"

namespace saunter::rig {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class EveryNetwork : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, EveryNetwork,
                         ::testing::Values("mock", "twitter", "weibo", "bluesky", "mastodon", "github", "gitea"));

TEST_P(EveryNetwork, CostsEqualTheServersCountAndNoPageIsFetchedTwice) {
  for (const Method method : {Method::automatic, Method::balanced, Method::mhrw, Method::usde}) {
    // Gitea reports no quota, so no client could keep to one.
    const char* quota = std::string_view{GetParam()} == "gitea" ? "off" : "50";
    Rig rig(GetParam(), generated("social:8000,degree=10"), {{"quota", quota}, {"latency", "80"}, {"jitter", "300"}});
    rig.config.walk.method = method;
    rig.config.budget.requests = 160;
    EXPECT_EQ(rig.run().reason, "budget.requests is spent");
    const Tally served = rig.world.tally();
    EXPECT_EQ(served.requests, 160);
    EXPECT_EQ(rig.costs().requests, served.requests);
    EXPECT_EQ(rig.costs().records, served.records);
    EXPECT_EQ(rig.costs().money, served.money);
    EXPECT_EQ(served.repeated_pages, 0);
    EXPECT_EQ(served.over_quota, 0);
  }
}

TEST_P(EveryNetwork, AChangingNetworkGivesValidWeights) {
  for (const Method method :
       {Method::automatic, Method::balanced, Method::mhrw, Method::nbrw, Method::usde, Method::beta_mhrw}) {
    Rig rig(GetParam(), generated("social:400,degree=10"), {{"churn", "0.5"}, {"latency", "20000"}});
    rig.config.walk.method = method;
    rig.config.budget.steps = 30;
    EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
    refresh_findings(rig.config.database);
    EXPECT_EQ(
        rig.number(
            "SELECT abs(sum(weight) - 1) < 1e-9 AND min(weight) >= 0 AND count(*) = count(followers) FROM sample"),
        1)
        << name_of(method);
  }
}

TEST(Budget, TheLastCentsAreSpentOnASmallerPage) {
  Rig rig("twitter", generated("star:5000"));
  rig.config.walk = {.method = Method::srw, .max_degree = 100'000};
  rig.config.budget.money = Money::from_dollars(25.37);
  EXPECT_EQ(rig.run().reason, "budget.money is spent");
  EXPECT_EQ(rig.world.tally().money, Money::from_dollars(25.37));
  rig.run();
  EXPECT_EQ(rig.world.tally().money, Money::from_dollars(25.37));
}

TEST(Budget, QueriesAreSpentExactly) {
  Rig rig("bluesky", generated("ba:2000"));
  rig.config.walk.method = Method::beta_mhrw;
  rig.config.budget.queries = 333;
  EXPECT_EQ(rig.run().reason, "budget.queries is spent");
  EXPECT_EQ(rig.costs().queries, 333);
  EXPECT_EQ(rig.costs().queries,
            rig.number("SELECT (SELECT count(followers) FROM accounts) + (SELECT count(DISTINCT account) FROM list)"));
}

TEST(Budget, UniformDrawsFillTheirBatchesButStartsBuyNoMoreThanTheyNeed) {
  const auto spending = [](Method method, std::int64_t steps) {
    Rig rig("twitter", generated("ba:20000"));
    rig.use_seeds({});
    rig.config.id_ranges = {{1, 20'000}};
    rig.config.walk.method = method;
    rig.config.budget.steps = steps;
    rig.run();
    return rig.number("SELECT sum(queries) / sum(requests) FROM costs WHERE endpoint = 'users'");
  };
  EXPECT_EQ(spending(Method::mhrw, 1), 4);
  EXPECT_GT(spending(Method::uniform, 2500), 70);
}

TEST(Budget, ADateEndsAWaitForQuota) {
  Rig rig("twitter", generated("ba:5000"), {{"quota", "20"}});
  const WallTime until = rig.world.now().wall + std::chrono::minutes{40};
  rig.config.budget.until = until;
  EXPECT_EQ(rig.run().reason, "budget.until has come");
  EXPECT_EQ(rig.world.now().wall, until);
}

TEST(Budget, PrecisionEndsACrawlAndATighterOneExtendsIt) {
  Rig rig("twitter", generated("powerlaw:20000,degree=8"), {{"quota", "off"}});
  rig.config.walk = {};
  rig.config.budget.precision = 0.1;
  EXPECT_EQ(rig.run().reason, "budget.precision is reached");
  EXPECT_EQ(rig.number("SELECT high - low <= 0.2 * value FROM estimates WHERE statistic = 'mean_followers'"), 1);
  const std::int64_t requests = rig.costs().requests;
  rig.run();
  EXPECT_EQ(rig.costs().requests, requests);
  rig.config.budget = {.requests = requests + 50, .precision = 0.001};
  EXPECT_EQ(rig.run().reason, "budget.requests is spent");
}

TEST(Budget, RaisingItGivesTheCrawlThatTheLargerOneWouldHave) {
  Rig whole("twitter", generated("ba:2000"));
  Rig parts("twitter", generated("ba:2000"));
  whole.config.walk.method = parts.config.walk.method = Method::usde;
  whole.config.budget.steps = 250;
  whole.run();
  for (const std::int64_t steps : {20, 110, 200, 250}) {
    // The last run has to read what earlier ones shelved.
    if (steps == 250) {
      EXPECT_GT(parts.number("SELECT count(*) FROM shelf"), 0);
    }
    parts.config.budget.steps = steps;
    parts.run();
  }
  EXPECT_EQ(parts.visits(), whole.visits());
  EXPECT_EQ(parts.costs().requests, whole.costs().requests);
}

TEST(Budget, AnIslandEndsTheCrawlAlthoughItsStepsAreFree) {
  Rig rig("twitter", generated("ba:12"));
  rig.config.walk.method = Method::automatic;
  rig.config.budget.requests = 100'000;
  const CrawlStatus status = rig.run();
  EXPECT_TRUE(status.exhausted);
  EXPECT_EQ(rig.number("SELECT count(*) FROM subgraph_nodes"), 12);
  EXPECT_EQ(rig.run().steps, status.steps);
}

TEST(Costs, CostReductionSavesQueriesAndItsFirstPhaseIsCounted) {
  const auto crawl = [](bool cost_reduction) {
    auto rig = std::make_unique<Rig>("mock", generated("ba:5000"));
    rig->config.walk.method = Method::beta_mhrw;
    rig->config.walk.tuning.cost_reduction = cost_reduction;
    rig->config.budget.steps = 100;
    rig->run();
    return rig;
  };
  const auto exact = crawl(false), reduced = crawl(true);
  EXPECT_LT(3 * reduced->costs().queries, exact->costs().queries);
  EXPECT_THAT(reduced->rows("SELECT DISTINCT phase FROM costs WHERE queries > 0 ORDER BY 1"),
              ElementsAre("mhrw", "seeds", "walk"));
}

TEST(Settings, ThoseOfTheWalkCannotChangeOnceItHasBegun) {
  Rig rig("twitter", generated("ba:300"));
  rig.config.budget.steps = 3;
  rig.run();
  const Config original = rig.config;
  const auto expect_refused = [&](const char* key) {
    EXPECT_THAT([&] { rig.run(); }, ::testing::ThrowsMessage<UsageError>(HasSubstr(key)));
    rig.config = original;
  };
  rig.config.walk.method = Method::usde;
  expect_refused("walk.method");
  rig.config.walk.walkers = 5;
  expect_refused("walk.walkers");
  rig.config.random_seed = 2;
  expect_refused("walk.random_seed");
  rig.use_seeds({"5"});
  expect_refused("walk.seeds");
  rig.config.network.api = "weibo";
  expect_refused("network.api");
  rig.config.random_seed.reset();
  rig.config.network.url = "http://127.0.0.1:81";
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
}

TEST(Settings, AGithubCrawlKeepsToTheApiThatItBeganWith) {
  Rig rig("github", generated("ba:300"));
  rig.config.network.token = "t";
  rig.config.budget.steps = 3;
  rig.run();
  const std::int64_t requests = rig.world.tally().requests;
  rig.config.network.token.clear();
  rig.config.budget.steps = 6;
  EXPECT_THAT([&] { rig.run(); }, ::testing::ThrowsMessage<UsageError>(HasSubstr("began with a token")));
  EXPECT_EQ(rig.world.tally().requests, requests);

  const Config without = rig.config;
  rig.config.network.token = "t";
  rig.attend = [&](Crawl& crawl) { EXPECT_THROW(crawl.reload({}, set_up_network(without).adapter), UsageError); };
  EXPECT_EQ(rig.run().steps, 6);
}

TEST(Settings, AServiceThatBillsNeedsABudgetOfMoney) {
  Config config{.network = {.api = "twitter", .url = "https://x.invalid", .token = "t"}, .seeds = {{"12"}}};
  EXPECT_THAT([&] { set_up_network(config); }, ::testing::ThrowsMessage<UsageError>(HasSubstr("budget.money")));
  for (const char* url : {"http://127.0.0.1.x.invalid", "http://localhost@x.invalid", ""})
    EXPECT_FALSE(is_loopback(url)) << url;
  for (const char* url : {"http://127.0.0.9:80/a", "http://localhost", "https://[::1]:1"})
    EXPECT_TRUE(is_loopback(url)) << url;
}

TEST(Settings, AFieldThatTheNetworkLacksIsRefused) {
  const Config config{.network = {.api = "twitter", .fields = {"email"}}};
  EXPECT_THAT([&] { set_up_network(config); },
              ::testing::ThrowsMessage<UsageError>(HasSubstr("the choices are description")));
}

TEST(Reuse, AnotherCrawlsResponsesCostNothingAndChangeNoVisit) {
  Rig old("bluesky", generated("ba:500"));
  old.config.budget.steps = 60;
  old.run();
  Rig fresh("bluesky", old.graph), reusing("bluesky", old.graph);
  for (Rig* rig : {&fresh, &reusing}) {
    rig->config.walk.method = Method::beta_mhrw;
    rig->config.budget.steps = 60;
  }
  fresh.run();
  reusing.run(nullptr, [&](CrawlFile& file) { file.reuse(old.config.database); });
  EXPECT_EQ(reusing.visits(), fresh.visits());
  EXPECT_LT(reusing.costs().requests, fresh.costs().requests);
}

TEST(Privacy, OptedOutAndExcludedAccountsLeaveOnlyAMark) {
  Graph graph = *generated("star:20");
  graph.states.assign(20, AccountState::ok);
  graph.states[4] = AccountState::opted_out;
  Rig rig("bluesky", std::make_shared<const Graph>(graph));
  rig.config.excluded = {{.text = "@U7.test"}};
  rig.config.walk.method = Method::srw;
  rig.config.budget.steps = 200;
  rig.run();
  EXPECT_EQ(rig.number("SELECT count(*) FROM accounts"), 18);
  const auto ids = rig.rows("SELECT account_id FROM accounts");
  rig.config.excluded.push_back({.text = "@u9.test"});
  rig.config.budget.steps = 400;
  rig.run();
  EXPECT_EQ(rig.number("SELECT count(*) FROM account WHERE handle IN ('u5.test', 'u7.test', 'u9.test')"), 0);
  EXPECT_EQ(rig.number("SELECT count(*) FROM account WHERE id IS NULL AND followers IS NULL AND mark IS NOT NULL"), 3);

  SQLite::Database db = open_database(rig.config.database, Access::write);
  const ResponseCache cache(db, no_degree_limit);
  for (const std::string& id : ids) EXPECT_TRUE(cache.find(id)) << id;
}

}  // namespace
}  // namespace saunter::rig
