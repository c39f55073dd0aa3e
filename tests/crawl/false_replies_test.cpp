// Servers that say what is not so, or refuse for a while.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/errors.hpp"
#include "daemon/io/curl_world.hpp"
#include "results/estimates/refresh.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/erasure/erasure.hpp"
#include "tests/crawl/rig.hpp"

namespace saunter::rig::false_replies {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using State = CrawlStatus::State;

constexpr const char* untidy_network = "social:600,degree=10,untidy=0.1";
constexpr const char* all_accounts =
    "SELECT printf('%s %s %s %s', account_id, state, followers, following) FROM accounts ORDER BY 1";
constexpr const char* all_follows = "SELECT source_id || ' ' || target_id FROM edges ORDER BY 1";

std::unique_ptr<Rig> crawl_of(const char* api, Method method, std::int64_t steps, const char* network = untidy_network,
                              MockOptions options = {}) {
  options.insert({{"latency", "100"}, {"quota", "off"}});
  auto rig = std::make_unique<Rig>(api, generated(network), options);
  rig->config.walk.method = method;
  rig->config.budget.steps = steps;
  return rig;
}

CrawlStatus run_with_change(Rig& rig, std::int64_t before_request, const MockOptions& options) {
  Meddler world(rig.world, [&](std::int64_t sent, const HttpRequest&) {
    if (sent == before_request) rig.world.change(options);
  });
  return rig.run(&world);
}

void expect_as_undisturbed(const Rig& rough, const Rig& calm) {
  EXPECT_TRUE(rough.visits() == calm.visits());
  EXPECT_TRUE(rough.rows(all_accounts) == calm.rows(all_accounts));
  EXPECT_TRUE(rough.rows(all_follows) == calm.rows(all_follows));
}

// Puts other replies in the place of the server's.
class Forger final : public WorldWrapper {
 public:
  using Forge = std::function<void(const HttpRequest& request, Arrival& arrival)>;

  Forger(World& inner, Forge forge) : WorldWrapper(inner), forge_(std::move(forge)) {}

  void send(Ticket ticket, const HttpRequest& request) override {
    sent_[ticket] = request;
    WorldWrapper::send(ticket, request);
  }
  std::vector<Arrival> wait(SteadyTime deadline) override {
    if (sent_.size() > 3000) throw std::runtime_error("the crawl does not end");
    auto arrivals = WorldWrapper::wait(deadline);
    for (Arrival& arrival : arrivals) forge_(sent_.at(arrival.ticket), arrival);
    return arrivals;
  }

 private:
  Forge forge_;
  std::map<Ticket, HttpRequest> sent_;
};

bool is_after(const Arrival& arrival, std::uint64_t requests) { return arrival.ticket > Ticket{requests}; }

TEST(FalseReplies, ASpellOfAnySortLeavesTheSampleAsItWouldBe) {
  struct Case {
    const char* api;
    Method method;
    std::vector<const char*> kinds;
  };
  for (const auto& [api, method, kinds] :
       std::vector<Case>{{"bluesky", Method::balanced, {"missing", "zero_counts", "empty_lists", "short_lists"}},
                         {"bluesky", Method::survey, {"missing", "zero_counts", "empty_register"}},
                         {"gitea", Method::survey, {"zero_counts", "empty_register"}},
                         {"github", Method::mhrw, {"missing", "zero_counts"}},
                         {"weibo", Method::uniform, {"missing"}},
                         {"mock", Method::mhrw, {"short_lists"}}}) {
    const std::int64_t steps = method == Method::uniform ? 120 : method == Method::mhrw ? 25 : 9;
    const auto calm = crawl_of(api, method, steps);
    calm->run();
    for (const char* kind : kinds) {
      SCOPED_TRACE(fmt::format("{} on {}: {}", name_of(method), api, kind));
      const auto rough = crawl_of(api, method, steps);
      const std::int64_t requests = calm->costs().requests;
      const MockOptions spell{{"false_spell", "0:600"}, {"false_kind", kind}};
      const bool is_late = method == Method::uniform || (method == Method::survey && api[0] == 'b');
      EXPECT_EQ(run_with_change(*rough, is_late ? requests * 7 / 10 : requests / 2, spell).state, State::finished);
      expect_as_undisturbed(*rough, *calm);
      EXPECT_GT(rough->world.now().wall, calm->world.now().wall + std::chrono::minutes{9});
      EXPECT_LT(rough->costs().requests, requests + 80);
    }
  }
}

TEST(FalseReplies, SixtyEmptyBatchesDeleteNobody) {
  const auto rig = crawl_of("bluesky", Method::balanced, 40, "ba:300");
  int forged = 0;
  Forger world(rig->world, [&](const HttpRequest& request, Arrival& arrival) {
    if (request.url.find("getProfiles") == std::string::npos || !is_after(arrival, 30) || ++forged > 60) return;
    arrival.response.body = R"({"profiles":[]})";
  });
  EXPECT_EQ(rig->run(&world).state, State::finished);
  EXPECT_EQ(rig->number("SELECT count(*) FROM accounts WHERE state <> 'ok'"), 0);
}

TEST(FalseReplies, ListsThatProvedEmptyDoNotExcuseLaterOnes) {
  // A third of the accounts are suspended, so many short lists are truly empty.
  Graph graph = *generated("social:400,degree=5");
  graph.states.assign(graph.size(), AccountState::ok);
  for (std::size_t index = 0; index < graph.size(); index += 3) graph.states[index] = AccountState::suspended;
  const auto served = std::make_shared<const Graph>(graph);
  const auto prepared = [&] {
    auto rig = std::make_unique<Rig>("twitter", served, MockOptions{{"latency", "100"}, {"quota", "off"}});
    rig->config.budget.steps = 60;
    return rig;
  };
  const auto calm = prepared();
  calm->run();
  for (std::int64_t before_the_end = 10; before_the_end < 40; before_the_end += 5) {
    const auto rough = prepared();
    run_with_change(*rough, calm->costs().requests - before_the_end,
                    {{"false_spell", "0:600"}, {"false_kind", "empty_lists"}});
    expect_as_undisturbed(*rough, *calm);
  }
}

TEST(FalseReplies, ASpellDoesNotShortenTheRegister) {
  for (const char* api : {"bluesky", "github", "weibo"}) {
    const auto calm = crawl_of(api, Method::survey, 1), rough = crawl_of(api, Method::survey, 1);
    calm->run();
    const char* kind = api[0] == 'w' ? "missing" : "empty_register";
    run_with_change(*rough, api[0] == 'w' ? 15 : 7, {{"false_spell", "0:300"}, {"false_kind", kind}});
    const char* size = "SELECT max(register_size) FROM survey_block";
    EXPECT_EQ(rough->number(size), calm->number(size)) << api;
  }
}

TEST(FalseReplies, ChecksCostUnderOnePercentWithoutFaults) {
  for (const Method method : {Method::balanced, Method::survey}) {
    const auto rig = crawl_of("bluesky", method, 1'000'000, "social:30000,degree=8,untidy=0.1");
    rig->config.budget.requests = 1200;
    std::set<std::string> names;
    std::int64_t repeats = 0;
    Meddler world(rig->world, [&](std::int64_t, const HttpRequest& request) {
      // A check is a request that begins with something that has been asked for before.
      const auto cursor = request.url.find("&cursor");
      const auto first = request.url.substr(0, request.url.find('&'));
      const bool is_register = first.find("/export") != std::string::npos;
      repeats += names.insert(is_register || cursor != std::string::npos ? request.url : first).second ? 0 : 1;
      for (auto at = request.url.find("&actors="); at != std::string::npos; at = request.url.find("&actors=", at + 1)) {
        const auto name = request.url.substr(at + 1, request.url.find('&', at + 1) - at - 1);
        names.insert(first.substr(0, first.find('?') + 1) + name);
      }
    });
    rig->run(&world);
    EXPECT_EQ(rig->costs().requests, 1200);
    EXPECT_LT(repeats, 12) << name_of(method);
  }
}

TEST(PartialOutage, OneOfHoursIsWaitedOutAtLittleCost) {
  const auto calm = crawl_of("bluesky", Method::balanced, 25, "social:3000,degree=20");
  calm->run();
  for (const char* share : {"0.01", "0.1"}) {
    const auto rough = crawl_of("bluesky", Method::balanced, 25, "social:3000,degree=20");
    run_with_change(*rough, 40, {{"partial_outage", "0:28800"}, {"partial_share", share}});
    expect_as_undisturbed(*rough, *calm);
    EXPECT_LT(rough->costs().requests, calm->costs().requests + 200) << share;
  }
}

TEST(PartialOutage, OneThatLastsNeedsAPersonWhoCanGoOnWithoutThoseAccounts) {
  const auto rig = crawl_of("bluesky", Method::balanced, 2, "star:80", {{"failing", "10,40,70"}});
  rig->use_seeds({"@u1.test"});
  const CrawlStatus status = rig->run();
  EXPECT_EQ(status.state, State::needs_person);
  EXPECT_THAT(status.reason, HasSubstr("several accounts"));
  const char* unreachable = "SELECT handle FROM accounts WHERE state <> 'ok' ORDER BY 1";
  EXPECT_THAT(rig->rows(unreachable), IsEmpty());
  EXPECT_EQ(rig->run().state, State::finished);
  EXPECT_THAT(rig->rows(unreachable), ElementsAre("u10.test", "u40.test", "u70.test"));
}

TEST(ShortLists, ThatOnlyTheOtherEndShowsBarAVerdictOfConverged) {
  for (const char* share : {"1", "0.75"}) {
    const auto rig =
        crawl_of("twitter", Method::balanced, 400, "social:500,degree=20,untidy=0.1", {{"list_share", share}});
    rig->run();
    const bool converged = refresh_findings(rig->config.database).mean_followers->verdict == Verdict::converged;
    EXPECT_EQ(converged, share[0] == '1');
  }
}

TEST(ShortLists, AWholeListFarBelowAStaleCountIsWalked) {
  Graph graph = *generated("star:232");
  graph.count_errors.assign(2 * graph.size(), 0);
  graph.count_errors[0] = 120;
  Rig rig("bluesky", std::make_shared<const Graph>(graph));
  rig.config.walk.method = Method::srw;
  rig.config.budget.steps = 1;
  rig.run();
  EXPECT_THAT(rig.rows("SELECT state FROM accounts WHERE handle = 'u1.test'"), ElementsAre("ok"));
}

TEST(States, AnAccountWhoseFewFollowsAreGoneIsNotPrivate) {
  const auto rig = crawl_of("bluesky", Method::srw, 30, "star:6");
  Forger world(rig->world, [](const HttpRequest& request, Arrival& arrival) {
    std::string& body = arrival.response.body;
    if (request.url.find("getFollow") == std::string::npos || body.find("u2.test") > 80) return;
    body = body.substr(0, body.find("\"follow")) + R"("followers":[],"follows":[]})";
  });
  rig->run(&world);
  EXPECT_EQ(rig->number("SELECT count(*) FROM list WHERE length = 0"), 2);
  EXPECT_THAT(rig->rows("SELECT handle FROM accounts WHERE state <> 'ok'"), IsEmpty());
}

TEST(States, ADrawnAccountWithoutFollowsIsAnOrdinaryOne) {
  for (const char* api : {"weibo", "github"}) {
    Graph graph = *generated("ba:40");
    graph.count_errors.assign(2 * graph.size(), 0);
    graph.attributes["posts"].assign(graph.size(), 0);
    for (std::size_t index = 20; index < 30; ++index) {
      graph.count_errors[2 * index] = graph.count_errors[2 * index + 1] =
          -static_cast<std::int32_t>(graph.slots(key_at(index)).size() / 2);
    }
    Rig rig(api, std::make_shared<const Graph>(graph), {{"quota", "off"}});
    rig.config.walk.method = Method::uniform;
    rig.config.budget.steps = 60;
    rig.run();
    EXPECT_EQ(rig.number("SELECT count(*) FROM accounts WHERE state = 'ok' AND followers + following = 0"), 10) << api;
  }
}

TEST(Logins, ThatChangeHandsBringNoFalseFollows) {
  const auto calm = crawl_of("gitea", Method::srw, 20, "social:300,degree=10");
  calm->run();
  const auto running = crawl_of("gitea", Method::srw, 20, "social:300,degree=10");
  run_with_change(*running, 40, {{"swapped", "1"}});
  expect_as_undisturbed(*running, *calm);

  const auto resumed = crawl_of("gitea", Method::srw, 10, "social:300,degree=10");
  resumed->run();
  resumed->world.change({{"swapped", "1"}});
  resumed->config.budget.steps = 20;
  resumed->run();
  expect_as_undisturbed(*resumed, *calm);
}

TEST(Paging, AListThatBringsNobodyNewIsGivenUpSoon) {
  for (const bool repeats_entries : {true, false}) {
    const auto rig = crawl_of("bluesky", Method::srw, 1, "star:150");
    std::optional<std::string> first_page;
    int pages = 0;
    Forger world(rig->world, [&](const HttpRequest& request, Arrival& arrival) {
      if (request.url.find("getFollowers") == std::string::npos) return;
      std::string& body = arrival.response.body;
      if (request.url.find("&cursor") == std::string::npos) {
        if (const auto end = body.find("\"cursor\""); end != std::string::npos) first_page = body.substr(0, end);
        return;
      }
      arrival.response.status = 200;
      body = fmt::format(R"({}"cursor":"new{}"}})", repeats_entries ? *first_page : R"({"followers":[],)", ++pages);
    });
    rig->run(&world);
    EXPECT_THAT(rig->rows("SELECT state FROM accounts WHERE handle = 'u1.test'"), ElementsAre("incomplete"));
    EXPECT_LT(pages, 12);
  }
}

TEST(Paging, OneEntryThatAlwaysFailsCostsOnlyItself) {
  const auto rig = crawl_of("github", Method::srw, 1, "star:20");
  Forger world(rig->world, [](const HttpRequest&, Arrival& arrival) {
    std::string& body = arrival.response.body;
    const auto entry = body.find(R"({"databaseId":7,)");
    if (entry == std::string::npos) return;
    body.replace(entry, body.find("}}", entry) + 2 - entry, "null");
    body.insert(1, R"("errors":[{"type":"INTERNAL","path":["user","followers","nodes",5],"message":"Oops"}],)");
  });
  rig->run(&world);
  EXPECT_EQ(rig->number("SELECT count(*) FROM edges"), 2 * 18);
}

TEST(Refusals, AProxysPassingOneChangesNothingAndALastingOneEndsTheRun) {
  const auto calm = crawl_of("bluesky", Method::mhrw, 10);
  calm->run();
  for (const int status : {403, 404}) {
    std::uint64_t until = 24;
    const auto refuse = [&](const HttpRequest&, Arrival& arrival) {
      if (is_after(arrival, 20) && !is_after(arrival, until)) arrival.response = {status, {}, "<title>No</title>"};
    };
    const auto passing = crawl_of("bluesky", Method::mhrw, 10), lasting = crawl_of("bluesky", Method::mhrw, 10);
    Forger for_a_while(passing->world, refuse), for_ever(lasting->world, refuse);
    EXPECT_EQ(passing->run(&for_a_while).state, State::finished);
    expect_as_undisturbed(*passing, *calm);
    until = UINT64_MAX;
    EXPECT_EQ(lasting->run(&for_ever).state, status == 403 ? State::needs_person : State::failed);
    EXPECT_LT(lasting->costs().requests, 60);
  }
}

TEST(Refusals, GithubsSecondaryLimitEndsTheRunAfterAFewTries) {
  const auto rig = crawl_of("github", Method::mhrw, 10);
  Forger world(rig->world, [](const HttpRequest&, Arrival& arrival) {
    if (is_after(arrival, 10))
      arrival.response = {403, {}, R"({"message":"You have exceeded a secondary rate limit"})"};
  });
  EXPECT_EQ(rig->run(&world).state, State::needs_person);
  EXPECT_LT(rig->costs().requests, 20);
}

TEST(Refusals, ARequestThatLibcurlCannotSendEndsTheRun) {
  EventLoop loop;
  const auto curl = make_curl_world(loop, std::chrono::seconds{5}, {});
  curl->send(Ticket{1}, {.url = "http://127.0.0.1:1/a b"});
  std::vector<Arrival> refused;
  while (refused.empty()) refused = curl->wait(never);

  const auto rig = crawl_of("twitter", Method::mhrw, 10);
  Forger world(rig->world, [&](const HttpRequest&, Arrival& arrival) {
    arrival = {arrival.ticket, refused[0].kind, {}, refused[0].problem};
  });
  EXPECT_EQ(rig->run(&world).state, State::failed);
}

TEST(Robots, AreReadAgainAfterADayAndApplyToEveryRequest) {
  const auto rig = crawl_of("bluesky", Method::survey, 5, untidy_network, {{"outage", "1:90000"}});
  int readings = 0;
  Forger world(rig->world, [&](const HttpRequest& request, Arrival& arrival) {
    if (!request.url.ends_with("/robots.txt") || arrival.response.status != 200) return;
    if (++readings == 2) arrival.response.body = "User-agent: saunter\nDisallow: /export";
  });
  EXPECT_THAT([&] { rig->run(&world); }, ::testing::ThrowsMessage<UsageError>(HasSubstr("robots.txt forbids")));
}

TEST(Robots, OfAFurtherHostAreReadBeforeItsFirstRequest) {
  const auto rig = crawl_of("bluesky", Method::survey, 1);
  rig->config.network.directory_url = "http://127.0.0.1:82";
  std::vector<std::string> urls;
  Meddler world(rig->world, [&](std::int64_t, const HttpRequest& request) { urls.push_back(request.url); });
  EXPECT_EQ(rig->run(&world).state, State::finished);
  EXPECT_EQ(urls.at(1), "http://127.0.0.1:82/robots.txt");
  EXPECT_EQ(std::ranges::count(urls, urls.at(1)), 1);
}

TEST(OptOuts, OneThatOnlyAListsOwnerShowsIsHonoured) {
  const auto rig = crawl_of("bluesky", Method::srw, 30, "star:8");
  Forger world(rig->world, [](const HttpRequest&, Arrival& arrival) {
    std::string& body = arrival.response.body;
    if (!body.starts_with(R"({"subject")") || body.find("u2.test") > 80) return;
    body.insert(body.find(R"("labels":[)") + 10, R"({"val":"!no-unauthenticated"})");
  });
  rig->run(&world);
  EXPECT_EQ(rig->number("SELECT count(*) FROM accounts"), 7);
  EXPECT_TRUE(may_keep_traces(open_database(rig->config.database, Access::read))) << "so the daemon wipes the file";
}

TEST(Address, MayChangeOnlyIfItServesTheSameAccounts) {
  const auto first = crawl_of("gitea", Method::mhrw, 10, "social:300,degree=10");
  first->run();
  const auto other = crawl_of("gitea", Method::mhrw, 20, "social:300,degree=10,seed=2");
  const auto is_refused = ::testing::ThrowsMessage<UsageError>(HasSubstr("other accounts"));
  first->config.network.url = other->config.network.url = "http://127.0.0.1:81";
  first->config.budget.steps = 20;
  const auto follows = first->rows(all_follows);
  for (int run = 0; run < 2; ++run) EXPECT_THAT([&] { first->run(&other->world); }, is_refused);
  EXPECT_TRUE(first->rows(all_follows) == follows);
  EXPECT_THAT([&] { other->run(nullptr, [&](CrawlFile& file) { file.reuse(first->config.database); }); }, is_refused);
  EXPECT_EQ(first->run().steps, 20);
}

TEST(Promises, AKilledCrawlThatExhaustsItsGraphEndsAtTheSameStep) {
  const auto calm = crawl_of("twitter", Method::srw, 0, "ba:60"), rough = crawl_of("twitter", Method::srw, 0, "ba:60");
  calm->config.budget = rough->config.budget = {.requests = 1000};
  const std::int64_t steps = calm->run().steps;
  rough->attend = [](Crawl& crawl) {
    if (crawl.status().steps > 2000) crawl.stop();
  };
  ASSERT_EQ(rough->run().state, State::stopped);
  rough->attend = [](Crawl&) {};
  EXPECT_EQ(rough->run().steps, steps);
}

TEST(Promises, RepliesThatWaitForALockAreNotLostAtAStop) {
  const auto rig = crawl_of("twitter", Method::mhrw, 20);
  std::optional<SQLite::Database> browser;
  int attentions = 0;
  rig->attend = [&](Crawl& crawl) {
    if (rig->world.tally().requests < 20) return;
    if (attentions == 0) browser.emplace(open_database(rig->config.database, Access::write)).exec("BEGIN IMMEDIATE");
    if (++attentions == 30) browser.reset();
    crawl.stop();
  };
  EXPECT_EQ(rig->run().state, State::stopped);
  browser.reset();
  EXPECT_EQ(rig->costs().records, rig->world.tally().records);
}

TEST(Promises, TextIsStoredPastANullCharacter) {
  Graph graph = *generated("star:6");
  graph.texts["description"].assign(6, std::string{"a\0b", 3});
  Rig rig("twitter", std::make_shared<const Graph>(graph));
  rig.config.network.fields = {"description"};
  rig.config.budget.steps = 1;
  rig.run();
  EXPECT_THAT(rig.rows("SELECT DISTINCT description FROM accounts"), ElementsAre("a\uFFFDb"));
}

}  // namespace
}  // namespace saunter::rig::false_replies
