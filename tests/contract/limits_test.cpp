// Costs, quotas, tokens and faults, through every adapter.

#include <gmock/gmock.h>

#include <algorithm>

#include "lab/generators/generators.hpp"
#include "sampling/graph/untidy.hpp"
#include "tests/contract/rig.hpp"

namespace saunter::contract {
namespace {

using std::chrono::seconds;

TEST_P(Contract, RequestsRecordsAndMoneyEqualTheTally) {
  Graph graph = sample_graph();
  make_untidy(graph, 0.3, 1);
  graph.states[0] = AccountState::ok;
  Rig rig{GetParam(), {}, std::move(graph)};
  rig.list(1, Direction::followers);
  for (std::uint64_t id = 280; id <= 305; ++id) {
    rig.resolve(id);
    rig.answer(rig.look_up(id));
    rig.ask(rig.first_page(id, Direction::following));
  }
  const Tally tally = rig.network->tally();
  EXPECT_GT(tally.records, 30);
  EXPECT_EQ(rig.spent.requests, tally.requests);
  EXPECT_EQ(rig.spent.records, tally.records);
  EXPECT_EQ(rig.spent.money, tally.money);
}

TEST_P(Contract, AssumesNoMoreQuotaThanTheApiGives) {
  Rig rig{GetParam(), {{"quota", "own"}}};
  rig.answer(rig.look_up(10));
  const Question question = rig.first_page(10, Direction::followers);
  std::int64_t allowed = 1000;
  for (const Charge& charge : rig.adapter->call(question).charges) {
    allowed = std::min(allowed, rig.traits().buckets.at(charge.bucket).limit / charge.points);
  }
  allowed -= rig.spent.requests;
  for (std::int64_t request = 0; request < allowed; ++request) rig.send(question);
  EXPECT_EQ(rig.network->tally().over_quota, 0);
}

TEST_P(Contract, ReportsWhenTheQuotaEndsAndComesBack) {
  Rig rig{GetParam(), {{"quota", "12"}, {"window", "600"}}};
  const Question question = rig.first_page(10, Direction::followers, 5);
  Reading reading = rig.ask(question);
  while (!is<Limited>(reading) && rig.spent.requests < 20) reading = rig.send(question);
  ASSERT_TRUE(is<Limited>(reading));
  EXPECT_EQ(rig.network->tally().over_quota, 1);

  std::optional<Duration> wait = std::get<Limited>(reading.outcome).wait;
  if (std::ranges::any_of(rig.traits().buckets, &Bucket::polled)) reading = rig.send({QuotaPoll{}});
  for (const QuotaReport& report : reading.quotas) {
    EXPECT_LT(report.bucket, rig.traits().buckets.size());
    EXPECT_EQ(report.limit.value_or(12), 12);
    if (report.remaining == 0) wait = report.resets_at + seconds{1} - rig.now;
  }
  ASSERT_TRUE(wait);
  rig.now += *wait - seconds{3};
  EXPECT_TRUE(is<Limited>(rig.send(question)));
  rig.now += seconds{3};
  EXPECT_TRUE(is<Answer>(rig.send(question)));
}

TEST_P(Contract, AFaultIsNeverTakenForAnAnswer) {
  const auto truth = Rig{GetParam()}.list(10, Direction::following);
  for (const char* kind : {"5xx", "html_504", "html_200", "cut_json", "stray_429"}) {
    SCOPED_TRACE(kind);
    Rig rig{GetParam()};
    const std::array questions{rig.look_up(10), rig.first_page(10, Direction::following)};
    for (const Question& question : questions) rig.answer(question);
    rig.network = make_simulated_network(
        rig.api, rig.graph,
        {{"faults", "1"}, {"fault_kinds", kind}, {"faults_for", "5"}, {"quirks", GetParam().quirks}});
    for (const Question& question : questions) {
      const Reading reading = rig.send(question);
      // GitHub's timeouts mean that the query was too heavy, so its adapter asks for less at once.
      const bool passing = is<Fault>(reading) || (rig.api == "github" && is<AskAgain>(reading));
      EXPECT_TRUE(kind == std::string_view{"stray_429"} ? bool{is<Limited>(reading)} : passing)
          << describe(reading.outcome);
    }
    rig.now += seconds{5};
    EXPECT_EQ(handles_of(rig.list(10, Direction::following)), handles_of(truth));
    EXPECT_EQ(rig.network->tally().over_quota, 0);
  }
}

TEST_P(Contract, AFailingAccountIsAFaultAndNotMissing) {
  Rig rig{GetParam(), {{"failing", "10"}}};
  EXPECT_TRUE(is<Fault>(rig.ask(rig.look_up(10))));
  EXPECT_TRUE(is<Fault>(rig.ask(rig.first_page(10, Direction::followers))));
  EXPECT_EQ(rig.list(9, Direction::followers).size(), 1);
}

TEST_P(Contract, AWrongTokenStopsTheCrawlAndIsNotShown) {
  Pairing pairing = GetParam();
  if (pairing.api == "bluesky") pairing.login = "u1.test";
  pairing.token = "mistyped-secret";
  Rig rig{pairing, {{"token", "right"}}};
  const Reading reading = rig.ask(rig.look_up(1));
  ASSERT_TRUE(is<Stop>(reading));
  EXPECT_TRUE(std::get<Stop>(reading.outcome).needs_person);
  EXPECT_THAT(describe(reading.outcome), testing::Not(testing::HasSubstr(pairing.token)));
}

TEST_P(Contract, AnExpiredTokenIsRefreshedWhereThereIsALogin) {
  Rig rig{GetParam(), {{"token_lifetime", "100"}}};
  if (rig.api == "mock") rig = Rig{{"mock", "mock", "secret"}, {{"token_lifetime", "100"}}};
  rig.answer(rig.look_up(1));
  const Tally before = rig.network->tally();
  for (int lifetimes = 1; lifetimes <= 3; ++lifetimes) {
    rig.now += seconds{100};
    const Reading reading = rig.ask(rig.look_up(1));
    const bool anonymous = GetParam().token.empty() && rig.api != "mock";
    EXPECT_TRUE(anonymous || !GetParam().login.empty() ? is<Answer>(reading) : is<Stop>(reading));
  }
  EXPECT_EQ(rig.network->tally().logins, before.logins);
  EXPECT_EQ(rig.network->tally().refreshes - before.refreshes, GetParam().login.empty() ? 0 : 3);
}

TEST(Twitter, EveryWayOfRunningOutOfMoneyNeedsAPerson) {
  for (const char* quirk : {"", "usage_cap", "spend_cap"}) {
    Rig rig{pairing_named("twitter"), {{"credit", "1"}, {"quirks", quirk}}};
    EXPECT_EQ(rig.list(1, Direction::followers).size(), 250);
    const Reading reading = rig.ask(rig.look_up(1));
    ASSERT_TRUE(is<Stop>(reading)) << quirk;
    EXPECT_TRUE(std::get<Stop>(reading.outcome).needs_person);
    EXPECT_EQ(rig.network->tally().money, Money::from_dollars(2.5));
  }
}

TEST(Twitter, AnOldCursorIsReportedAsExpired) {
  Rig rig{pairing_named("twitter"), {{"cursor_lifetime", "60"}}};
  Question question = rig.first_page(1, Direction::followers, 100);
  question.cursor = *flat_answer(rig.ask(question).outcome)->next;
  rig.now += seconds{59};
  EXPECT_TRUE(is<Answer>(rig.ask(question)));
  rig.now += seconds{1};
  EXPECT_TRUE(is<CursorExpired>(rig.ask(question)));
}

TEST(Weibo, TodaysRulesAllowOnlyTheTokensOwnLists) {
  Rig rig{pairing_named("weibo"), {{"rules", "today"}}};
  EXPECT_EQ(rig.list(1, Direction::followers).size(), 250);
  EXPECT_GE(rig.spent.requests, 50);
  EXPECT_TRUE(is<Stop>(rig.ask(rig.first_page(2, Direction::followers))));
}

TEST(Weibo, WithheldCountsAreNoDegree) {
  for (const char* quirk : {"", "zero_counts"}) {
    Rig rig{pairing_named("weibo"), {{"rules", "today"}, {"quirks", quirk}}};
    const AccountRecord account = rig.answer(rig.look_up(2)).accounts.at(0);
    EXPECT_FALSE(account.counts) << quirk;
    EXPECT_EQ(account.state, AccountState::hidden_lists) << quirk;
  }
}

TEST(Robots, AServerThatForbidsCrawlingIsNotCrawled) {
  for (const char* name : {"bluesky", "mastodon", "gitea"}) {
    Rig rig{pairing_named(name), {{"robots", "forbid"}}};
    EXPECT_TRUE(is<Stop>(rig.ask(rig.look_up(1)))) << name;
    EXPECT_EQ(rig.network->tally().records, 0);
  }
}

TEST(Renaming, AnAccountIsStillFoundUnderItsId) {
  for (const char* name : {"twitter", "weibo", "bluesky", "mastodon", "github_rest", "github_graphql", "gitea"}) {
    SCOPED_TRACE(name);
    Rig rig{pairing_named(name), {{"churn", "1"}}};
    rig.answer(rig.look_up(1));
    rig.now += std::chrono::hours{1};
    int renamed = 0;
    for (std::uint64_t id = 10; id < 50; ++id) {
      const AccountRecord account = rig.answer(rig.look_up(id)).accounts.at(0);
      if (!account.handle.starts_with('r')) continue;
      ++renamed;
      EXPECT_EQ(account.id, rig.subject(id).id);
      EXPECT_NO_THROW(rig.list(id, Direction::following));
    }
    EXPECT_GT(renamed, 2);
  }
}

}  // namespace
}  // namespace saunter::contract
