// What goes wrong on the network, and with lists.
#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "tests/crawl/rig.hpp"

namespace saunter::rig {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* small_network = "ba:300";
constexpr const char* hub_state = "SELECT state FROM accounts WHERE handle = 'u1' OR handle = 'u1.test'";

std::vector<std::string> undisturbed_visits(const std::string& api, std::int64_t steps) {
  Rig rig(api, generated(small_network));
  rig.config.budget.steps = steps;
  rig.run();
  return rig.visits();
}

// The next step of every walker is to the hub, u1, whose followers take several pages.
std::unique_ptr<Rig> star_crawl(const std::string& api, const MockOptions& options) {
  auto rig = std::make_unique<Rig>(api, generated("star:2500"), options);
  rig->config.walk.method = Method::srw;
  rig->config.budget.steps = 1;
  return rig;
}

TEST(Faults, AnOutageOfAWeekIsWaitedOutWithoutHammering) {
  Rig rig("twitter", generated(small_network), {{"outage", "1:604800"}, {"latency", "200"}});
  rig.config.budget.steps = 40;
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_EQ(rig.visits(), undisturbed_visits("twitter", 40));
  EXPECT_GT(rig.world.tally().faults, 2000);
  EXPECT_LT(rig.world.tally().faults, 604800 / 300 + 50);
}

TEST(Faults, ListsThatAreSuddenlyAllEmptyAreFetchedAgain) {
  for (const char* api : {"twitter", "bluesky", "gitea"}) {
    Rig rig(api, generated(small_network), {{"empty_spell", "3:5000"}, {"latency", "200"}});
    rig.config.budget.steps = 40;
    rig.run();
    EXPECT_GT(rig.world.now().wall - parse_iso_time("2027-01-05T10:17:43Z").value(), std::chrono::seconds{5000}) << api;
    EXPECT_EQ(rig.visits(), undisturbed_visits(api, 40)) << api;
  }
}

TEST(Faults, AnAccountThatFailsAloneIsUnreachable) {
  const auto rig = star_crawl("twitter", {{"failing_lists", "1"}});
  EXPECT_EQ(rig->run().state, CrawlStatus::State::finished);
  EXPECT_THAT(rig->rows(hub_state), ElementsAre("unreachable"));
}

TEST(Faults, OneFailingAccountDoesNotCondemnItsBatch) {
  Rig rig("bluesky", generated("star:60"), {{"failing", "30"}});
  rig.use_seeds({"@u1.test"});
  rig.config.walk.method = Method::balanced;
  rig.config.budget.steps = 1;
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_THAT(rig.rows("SELECT handle FROM accounts WHERE state <> 'ok' OR followers IS NULL"),
              ElementsAre("u30.test"));
}

TEST(Faults, ARefusedTokenCondemnsNoAccount) {
  Rig rig("twitter", generated(small_network), {{"token_lifetime", "2"}, {"latency", "200"}});
  rig.config.budget.steps = 40;
  EXPECT_EQ(rig.run().state, CrawlStatus::State::needs_person);
  EXPECT_THAT(rig.rows("SELECT account_id FROM accounts WHERE state <> 'ok'"), IsEmpty());
  for (int token = 0; token < 100 && rig.run().state != CrawlStatus::State::finished; ++token) {
    rig.config.network.token = "token-" + std::to_string(token);
  }
  EXPECT_EQ(rig.visits(), undisturbed_visits("twitter", 40));
}

TEST(Faults, FortyRestartsNeedOneLogin) {
  Rig rig("bluesky", generated(small_network), {{"token_lifetime", "7200"}});
  rig.config.network.login = "u1.test";
  rig.config.network.token = "app-password";
  for (std::int64_t steps = 1; steps <= 40; ++steps) {
    rig.config.budget.steps = 3 * steps;
    ASSERT_EQ(rig.run().state, CrawlStatus::State::finished);
    rig.world.wait(rig.world.now().steady + std::chrono::minutes{20});
  }
  EXPECT_EQ(rig.world.tally().logins, 1);
  EXPECT_GT(rig.world.tally().refreshes, 2);
  EXPECT_LE(rig.world.tally().refreshes, 7);
  EXPECT_EQ(std::filesystem::status(rig.config.database.string() + "-login").permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
}

TEST(Lists, ARestartDuringAQuotaWaitGoesOnAtTheNextPage) {
  const auto rig = star_crawl("bluesky", {{"quota", "15"}, {"window", "900"}});
  rig->attend = [](Crawl& crawl) {
    if (crawl.status().state == CrawlStatus::State::waiting) crawl.stop();
  };
  ASSERT_EQ(rig->run().state, CrawlStatus::State::stopped);
  rig->attend = [](Crawl&) {};
  EXPECT_EQ(rig->run().state, CrawlStatus::State::finished);
  EXPECT_EQ(rig->number("SELECT count(*) FROM edges"), 2 * 2499);
  EXPECT_EQ(rig->world.tally().repeated_pages, 0);
  EXPECT_EQ(rig->world.tally().over_quota, 0);
}

TEST(Lists, ACursorThatComesBackLeavesTheListIncomplete) {
  const auto rig = star_crawl("bluesky", {{"repeating_cursor", "1"}});
  rig->run();
  EXPECT_THAT(rig->rows(hub_state), ElementsAre("incomplete"));
  EXPECT_THAT(rig->rows("SELECT DISTINCT move FROM visits WHERE step = 1"), ElementsAre("stay"));
}

TEST(Lists, OnlyTheEndMarkerEndsAList) {
  const auto rig = star_crawl("twitter", {{"short_pages", "0.5"}, {"empty_pages", "0.3"}});
  rig->run();
  EXPECT_EQ(rig->number("SELECT count(*) FROM edges"), 2 * 2499);
}

TEST(Lists, AListWhoseCursorHasExpiredStartsAgainWithoutRepeats) {
  const auto rig = star_crawl("twitter", {{"cursor_lifetime", "3600"}});
  rig->config.budget.records = 1200;
  rig->config.walk.max_degree = no_degree_limit;
  rig->run();
  ASSERT_GT(rig->number("SELECT count(*) FROM list WHERE cursor IS NOT NULL"), 0);
  rig->world.wait(rig->world.now().steady + std::chrono::hours{2});
  rig->config.budget.records.reset();
  rig->run();
  EXPECT_THAT(rig->rows(hub_state), ElementsAre("ok"));
  EXPECT_EQ(rig->number("SELECT count(*) FROM edges"), 2 * 2499);
  EXPECT_EQ(rig->number("SELECT max(restarts) FROM list"), 1);
}

TEST(Lists, CursorsThatAlwaysExpireEndInAnIncompleteList) {
  const auto rig = star_crawl("twitter", {{"cursor_lifetime", "60"}, {"quota", "1"}});
  EXPECT_EQ(rig->run().state, CrawlStatus::State::finished);
  EXPECT_THAT(rig->rows(hub_state), ElementsAre("incomplete"));
}

TEST(Lists, AListCutOffFarBelowItsCountIsNeverWalked) {
  const auto rig = star_crawl("twitter", {{"list_cap", "200"}});
  rig->run();
  EXPECT_THAT(rig->rows(hub_state), ElementsAre("truncated"));
  EXPECT_EQ(rig->number("SELECT followers FROM accounts WHERE handle = 'u1'"), 2499);
  EXPECT_THAT(rig->rows("SELECT DISTINCT move FROM visits WHERE step = 1"), ElementsAre("stay"));
}

TEST(Lists, AnAccountThatShowsNoneOfItsFollowsIsPrivate) {
  Graph graph = *generated("star:10");
  graph.states.assign(10, AccountState::ok);
  graph.states[1] = AccountState::hidden_lists;
  Rig rig("mastodon", std::make_shared<const Graph>(graph), {{"quirks", "before_4_3"}});
  rig.config.budget.steps = 300;
  rig.run();
  EXPECT_THAT(rig.rows("SELECT handle || ' ' || state FROM accounts WHERE state <> 'ok'"), ElementsAre("u2 private"));
}

TEST(Seeds, EachUnusableSeedIsNamedAndCanBeReplaced) {
  Rig rig("twitter", generated(small_network));
  rig.config.budget.steps = 5;
  rig.use_seeds({"@nobody", "99999"});
  EXPECT_THAT([&] { rig.run(); },
              ::testing::ThrowsMessage<UsageError>(::testing::AllOf(HasSubstr("nobody"), HasSubstr("99999"))));
  rig.use_seeds({"@U8", "7", "https://x.com/u7"});
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_THAT(rig.rows("SELECT DISTINCT account_id FROM visits WHERE step = 0 ORDER BY 1"), ElementsAre("7", "8"));
}

TEST(Seeds, ASeedTooDearToListGivesWayToANeighbour) {
  Rig rig("twitter", generated(small_network));
  rig.config.budget.steps = 5;
  rig.config.walk.max_degree = 40;
  rig.use_seeds({"@u1"});
  ASSERT_GT(rig.graph->slots(key_at(0)).size(), 40);
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_EQ(rig.number("SELECT count(*) FROM visits v JOIN edges e ON e.source_id = '1' AND e.target_id = v.account_id "
                       "WHERE step = 0"),
            4);
}

TEST(Seeds, AWeiboTokenThatReadsOnlyItsOwnListsNeedsAPerson) {
  Rig rig("weibo", generated(small_network), {{"rules", "today"}});
  rig.config.budget.steps = 5;
  const CrawlStatus status = rig.run();
  EXPECT_EQ(status.state, CrawlStatus::State::needs_person);
  EXPECT_THAT(status.reason, HasSubstr("only its own lists"));
}

}  // namespace
}  // namespace saunter::rig
