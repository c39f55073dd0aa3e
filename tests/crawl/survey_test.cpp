// The survey and `uniform`, through each client that has a register.
#include <gmock/gmock.h>

#include "results/estimates/refresh.hpp"
#include "results/report/report.hpp"
#include "sampling/walks/memory_crawl.hpp"
#include "sampling/walks/methods.hpp"
#include "tests/crawl/rig.hpp"
#include "tests/refusal.hpp"

namespace saunter::rig::surveys {
namespace {

using ::testing::HasSubstr;

struct Server {
  const char* api;
  MockOptions options;
};

struct SurveyRig : Rig {
  SurveyRig(const Server& server, const std::string& network, Method method = Method::automatic)
      : Rig(server.api, generated(network), server.options) {
    config.walk = {.method = method};
    config.seeds.clear();
    config.budget.requests = 100'000;
  }

  Estimate figure(std::string_view statistic) const {
    refresh_findings(config.database);
    return find_estimate(read_estimates(open_database(config.database, Access::read)), statistic).value();
  }

  Method method() const { return require_crawl_record(open_database(config.database, Access::read)).plan.method; }
};

TEST(Survey, ThatReadsTheWholeRegisterFindsEveryAccount) {
  for (const Server& server : std::vector<Server>{{"bluesky"},
                                                  {"github"},
                                                  {"github", {{"sparse_ids", "30"}}},
                                                  {"gitea"},
                                                  {"gitea", {{"quirks", "small_pages"}}},
                                                  {"weibo", {{"sparse_ids", "12"}}},
                                                  {"weibo", {{"quirks", "no_batches"}}}}) {
    SCOPED_TRACE(testing::PrintToString(server.options) + server.api);
    SurveyRig rig(server, "bluesky:900");
    EXPECT_EQ(rig.run().reason, "the whole register has been read");
    double follows = 0;
    std::int64_t without_ties = 0;
    for (std::size_t index = 0; index < rig.graph->size(); ++index) {
      follows += rig.graph->stated(key_at(index), Direction::followers);
      without_ties += rig.graph->slots(key_at(index)).empty() ? 1 : 0;
    }
    const Estimate mean = rig.figure("mean_followers");
    EXPECT_NEAR(mean.value, follows / 900, 1e-9);
    EXPECT_EQ(mean.low, mean.high);
    EXPECT_EQ(mean.verdict, Verdict::converged);
    EXPECT_EQ(rig.number("SELECT count(*) FROM sample"), 900);
    EXPECT_GT(without_ties, 50);
    EXPECT_EQ(rig.number("SELECT count(*) FROM sample WHERE followers + following = 0"), without_ties);
  }
}

TEST(Survey, GivesWayToAWalkWhereTheRegisterIsClosed) {
  for (const Server& server : std::vector<Server>{{"bluesky", {{"quirks", "no_directory"}}},
                                                  {"bluesky", {{"quirks", "old_directory"}}},
                                                  {"gitea", {{"quirks", "no_search"}}},
                                                  {"weibo", {{"long_ids", "true"}}}}) {
    SCOPED_TRACE(testing::PrintToString(server.options) + server.api);
    SurveyRig rig(server, "social:600", Method::survey);
    rig.use_seeds({std::string_view{server.api} == "bluesky" ? "@u7.test" : "@u7"});
    EXPECT_THAT(refusal_of([&] { rig.run(); }), HasSubstr("the register cannot be surveyed"));

    rig.config.walk.method = Method::automatic;
    for (const int steps : {10, 20}) {
      rig.config.budget = {.steps = steps};
      EXPECT_EQ(rig.run().reason, "budget.steps is reached");
    }
    EXPECT_EQ(rig.method(), Method::balanced);
    EXPECT_EQ(rig.number("SELECT max(walker) * max(step) FROM visits"), 7 * 20);
    refresh_findings(rig.config.database);
    EXPECT_THAT(html_report(rig.config.database), HasSubstr("register of all accounts was closed"));
  }
}

TEST(Survey, GoesOnWithARaisedBudgetUntilItIsPreciseEnough) {
  SurveyRig rig({"bluesky"}, "bluesky:30000");
  rig.config.budget.requests = 150;
  rig.run();
  const auto first = rig.visits();
  rig.config.budget = {.precision = 0.1};
  EXPECT_EQ(rig.run().reason, "budget.precision is reached");
  auto later = rig.visits();
  ASSERT_GT(later.size(), first.size());
  EXPECT_LT(later.size(), 30'000);
  later.resize(first.size());
  EXPECT_TRUE(later == first);
  const Estimate mean = rig.figure("mean_followers");
  EXPECT_LE(*mean.high - *mean.low, 0.2 * mean.value);
  EXPECT_EQ(rig.world.tally().repeated_pages, 0);
}

TEST(Survey, ForgetsAnAccountAndLeavesTheOthersWeights) {
  SurveyRig rig({"gitea"}, "bluesky:20000");
  rig.config.budget.requests = 100;
  rig.run();
  const double size = rig.figure("population_size").value;
  const std::string largest = rig.rows("SELECT account_id FROM sample ORDER BY followers DESC").at(0);
  const std::vector<Person> request{{{{.text = largest}}}};
  forget_accounts(rig.config.database, request);
  EXPECT_NEAR(rig.figure("population_size").value, size - 1, 1e-3);
  rig.config.budget.requests = 150;
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_EQ(rig.number("SELECT count(*) FROM accounts WHERE account_id = '" + largest + "'"), 0);
}

TEST(Uniform, FindsDormantAccountsAndTheSizeOnBluesky) {
  SurveyRig rig({"bluesky"}, "bluesky:30000", Method::uniform);
  rig.config.budget.requests = 2000;
  rig.run();
  const auto& posts = rig.graph->attributes.at("posts");
  const double active = 1 - static_cast<double>(std::ranges::count(posts, 0)) / 30'000;
  ASSERT_LT(active, 0.7);
  // Four standard errors of 1,000 draws.
  EXPECT_NEAR(rig.figure("share_posts_at_least_1").value, active, 0.065);
  const Estimate size = rig.figure("population_size");
  EXPECT_NEAR(size.value, 30'000, 2700);
  EXPECT_LT(*size.high - *size.low, 3000);
}

TEST(Compare, BuysAsManyAccountsAsACrawl) {
  for (const char* api : {"bluesky", "github", "gitea", "weibo"}) {
    for (const Method method : {Method::survey, Method::uniform}) {
      SurveyRig rig({api}, "ba:60000,m=2", method);
      // `uniform` draws two batches ahead, which the end of the budget wastes.
      rig.config.budget.requests = method == Method::survey ? 150 : std::string_view{api} == "github" ? 2000 : 600;
      rig.run();
      const CostModel costs = set_up_network(rig.config).costs;
      const Plan plan = make_plan(rig.config.walk, {.costs = costs, .budget = rig.config.budget, .random_seed = 1});
      const bool is_log = costs.register_costs.kind == RegisterCosts::Kind::logged;
      const auto log = is_log ? sign_up_log(*rig.graph, 1) : std::vector<LoggedEvent>{};
      const ServedGraph served{*rig.graph};
      MemoryGraph graph{served, {costs, plan.max_degree, 1, true, log, plan.draws_from_register}};
      const auto in_memory =
          static_cast<double>(crawl_in_memory(plan, {}, graph, rig.config.budget).trace.visits.size());
      EXPECT_NEAR(static_cast<double>(rig.visits().size()) / in_memory, 1, 0.25) << api << " " << name_of(method);
    }
  }
}

}  // namespace
}  // namespace saunter::rig::surveys
