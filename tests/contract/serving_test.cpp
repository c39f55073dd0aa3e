// The simulated networks on the wire, with no adapter between.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.hpp"
#include "lab/generators/generators.hpp"
#include "tests/contract/rig.hpp"

namespace saunter::contract {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Wire {
 public:
  Wire(std::string_view api, const MockOptions& options = {}, Graph graph = sample_graph())
      : network(make_simulated_network(api, std::make_shared<Graph>(std::move(graph)), options)),
        authorization(api == "weibo"     ? "OAuth2 t"
                      : api == "bluesky" ? ""
                                         : "Bearer t") {}

  Served serve(const std::string& target, const std::string& body = "", bool post = false) const {
    HttpRequest request{post ? "POST" : "GET", "https://any.example" + target, {{"user-agent", "test"}}, body};
    if (!authorization.empty()) request.headers.emplace_back("authorization", authorization);
    return network->serve(request, now);
  }
  HttpResponse get(const std::string& target) const { return serve(target).response; }
  json read(const std::string& target) const { return json::parse(get(target).body); }
  json post(const std::string& target, const json& body = {}) const {
    return json::parse(serve(target, body.dump(), true).response.body);
  }
  json graphql(const std::string& query, const json& variables = {}) const {
    return post("/graphql", {{"query", query}, {"variables", variables}});
  }
  void wait(int span) { now += std::chrono::seconds{span}; }

  std::unique_ptr<SimulatedNetwork> network;
  std::string authorization;
  WallTime now = test_epoch;
};

TEST(MockOptions, AMistakeIsNamedWithItsFix) {
  const auto refusal = [](std::string_view api, const MockOptions& options) -> std::string {
    try {
      const Wire wire{api, options};
      return "accepted";
    } catch (const UsageError& error) {
      return error.what();
    }
  };
  EXPECT_THAT(refusal("x", {}), HasSubstr("choose from twitter"));
  EXPECT_THAT(refusal("mock", {{"latncy", "5"}}), HasSubstr("it has latency"));
  EXPECT_THAT(refusal("twitter", {{"quirks", "closed"}}), HasSubstr("it has post_count"));
  for (const MockOptionInfo& option : mock_options()) {
    if (option.name == "token" || option.name == "quirks") continue;
    EXPECT_THAT(refusal("mock", {{std::string{option.name}, "-1e300"}}),
                HasSubstr(std::string{option.name} + " takes"));
  }
}

TEST(PlainMock, ServesAnAccountWithItsLists) {
  const Wire wire{"mock", {{"clock_skew", "-3600"}}};
  json account = wire.read("/accounts/%40U300");
  account.erase("posts");
  EXPECT_EQ(account, json::parse(R"({"id":"300","handle":"u300","followers_count":0,"following_count":1,
      "created_at":"2024-12-13T09:00:32Z","verified":false,"protected":false,"opted_out":false,
      "description":"=\"quoted\" \\ 安\n300","followers":[],"following":["299"]})"));
  EXPECT_EQ(wire.read("/accounts/@u007"), json({{"error", "missing"}}));
  EXPECT_EQ(wire.read("/info"), json({{"max_id", "300"}}));
  EXPECT_EQ(wire.get("/info").headers.find("date"), "Tue, 05 Jan 2027 09:23:41 GMT");
}

TEST(Faults, AreSeededAndNeverCountAsBreaches) {
  const auto run = [](const char* seed) {
    const Wire wire{"twitter", {{"faults", "0.3"}, {"fault_seed", seed}, {"quota", "off"}}};
    std::vector<std::pair<int, Served::Delivery>> seen;
    for (int request = 0; request < 1000; ++request) {
      const Served served = wire.serve("/2/users/1");
      seen.emplace_back(served.response.status, served.delivery);
    }
    EXPECT_NEAR(static_cast<double>(wire.network->tally().faults), 300, 50);
    EXPECT_EQ(wire.network->tally().over_quota, 0);
    EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 10);  // 200 in four ways, 404, 429, 500, 502, 503, 504
    return seen;
  };
  EXPECT_EQ(run("1"), run("1"));
  EXPECT_NE(run("1"), run("2"));
}

TEST(Faults, ALostPageIsBilledAndMayBeAskedForAgain) {
  Wire wire{"twitter", {{"faults", "1"}, {"fault_kinds", "reset"}, {"faults_for", "1"}}};
  wire.get("/2/users/1/following");
  wire.wait(1);
  wire.get("/2/users/1/following");
  EXPECT_EQ(wire.network->tally().money, Money::from_dollars(1.6));
  EXPECT_EQ(wire.network->tally().repeated_pages, 0);
  wire.get("/2/users/1/following");
  EXPECT_EQ(wire.network->tally().repeated_pages, 1);
}

TEST(Faults, SpellsAreTimedFromTheFirstRequest) {
  Wire wire{"twitter", {{"outage", "10:5"}, {"empty_spell", "20:5"}}};
  std::string seen;
  for (int step = 0; step < 6; ++step, wire.wait(5)) {
    const json reply = wire.read("/2/users/1/following");
    seen += reply.contains("data") ? "list " : reply.contains("meta") ? "empty " : "down ";
  }
  EXPECT_EQ(seen, "list list down list empty list ");
}

TEST(Paging, UnevenPagesOccur) {
  const Wire wire{"weibo", {{"short_pages", "0.4"}, {"empty_pages", "0.4"}}};
  std::set<std::size_t> sizes;
  json page{{"next_cursor", 0}};
  while ((page = wire.read("/2/friendships/followers/ids.json?uid=1&count=3&cursor=" + page["next_cursor"].dump()))
             .at("next_cursor") != 0) {
    sizes.insert(page["ids"].size());
  }
  EXPECT_THAT(sizes, testing::ElementsAre(0, 1, 2, 3));
}

TEST(Paging, ACursorCanRepeatAndAListCanBeCapped) {
  const Wire wire{"bluesky", {{"repeating_cursor", "1"}, {"list_cap", "70"}}};
  const std::string list = "/xrpc/app.bsky.graph.getFollowers?actor=";
  const std::string cursor = wire.read(list + "u1.test")["cursor"];
  EXPECT_EQ(wire.read(list + "u1.test&cursor=" + cursor)["cursor"], cursor);
  EXPECT_EQ(wire.get(list + "u2.test&cursor=" + cursor).status, 500);
  EXPECT_EQ(wire.read(list + "u2.test&limit=100")["followers"].size(), 70);
}

TEST(Paging, WeiboListsOnly5000Followers) {
  const std::string last = "/2/friendships/followers/ids.json?uid=1&count=5000&cursor=4990";
  EXPECT_EQ(Wire("weibo", {}, *generate_graph("star:6001", true)).read(last)["ids"].size(), 10);
  EXPECT_EQ(Wire("weibo", {{"list_cap", "off"}}, *generate_graph("star:6001", true)).read(last)["ids"].size(), 1010);
}

TEST(Churn, ChangesTheGraphAndKeepsItsListsSymmetric) {
  Wire wire{"mock", {{"churn", "0.2"}}};
  const auto follows = [&] {
    std::set<std::pair<std::string, std::string>> outward, inward;
    for (int id = 1; id <= 300; ++id) {
      json account = wire.read("/accounts/" + std::to_string(id));
      for (const json& other : account["following"]) outward.emplace(account["id"], other);
      for (const json& other : account["followers"]) inward.emplace(other, account["id"]);
    }
    EXPECT_EQ(outward, inward);
    return outward;
  };
  const auto before = follows();
  wire.wait(3600);
  const auto after = follows();
  EXPECT_FALSE(std::ranges::includes(before, after));
  EXPECT_FALSE(std::ranges::includes(after, before));
}

TEST(SimulatedMastodon, PagingHasAQuotaOfItsOwnOnTheClock) {
  Wire wire{"mastodon"};
  const std::string list = "/api/v1/accounts/1/following?limit=99";
  const std::string link{*wire.get(list).headers.find("link")};
  ASSERT_THAT(link, testing::StartsWith("<https://any.example/api/v1/accounts/1/following?limit=80&max_id="));
  const std::string next = link.substr(20, link.find('>') - 20);
  EXPECT_EQ(wire.get(next).body, "[]");
  for (int request = 1; request < 299; ++request) wire.get(next);
  EXPECT_EQ(wire.get(list).headers.find("x-ratelimit-reset"), "2027-01-05T10:25:00.250000Z");
  wire.wait(80);
  EXPECT_EQ(wire.get(next).status, 200);
  EXPECT_EQ(wire.get(next).headers.find("x-ratelimit-reset"), "2027-01-05T10:30:00.250000Z");
  EXPECT_EQ(wire.get(next).status, 429);
  EXPECT_EQ(wire.get(list).status, 200);
}

TEST(SimulatedBluesky, ARefreshTokenOutlivesItsUseByTwoHours) {
  Wire wire{"bluesky"};
  const json session = wire.post("/xrpc/com.atproto.server.createSession", {{"identifier", "a"}, {"password", "b"}});
  wire.authorization = "Bearer " + session["refreshJwt"].get<std::string>();
  EXPECT_EQ(wire.read("/xrpc/app.bsky.actor.getProfile?actor=u1.test")["error"], "InvalidToken");
  for (const bool accepted : {true, true, false}) {
    EXPECT_EQ(wire.post("/xrpc/com.atproto.server.refreshSession").contains("accessJwt"), accepted);
    wire.wait(3600);
  }
}

TEST(SimulatedGithub, PageNumbersGiveRandomAccess) {
  const HttpResponse page = Wire{"github"}.get("/users/u1/followers?per_page=1&page=76");
  EXPECT_EQ(json::parse(page.body)[0]["node_id"], "MDQ6VXNlcjc3");
  EXPECT_THAT(*page.headers.find("link"),
              HasSubstr(R"(<https://any.example/user/1/followers?per_page=1&page=250>; rel="last")"));
}

TEST(SimulatedGithub, TheSecondaryLimitStrikesWithQuotaLeft) {
  const Wire wire{"github"};
  for (int request = 0; request < 900; ++request) wire.get("/user/1");
  const HttpResponse refused = wire.get("/user/1");
  EXPECT_EQ(refused.status, 403);
  EXPECT_THAT(refused.body, HasSubstr("secondary rate"));
  EXPECT_EQ(refused.headers.find("x-ratelimit-remaining"), "4099");
  EXPECT_EQ(wire.network->tally().over_quota, 1);
}

TEST(SimulatedGithub, AnswersAnyQueryOfItsSchema) {
  const Wire wire{"github"};
  const json page = wire.graphql(
      "query($l:String!,$c:String){rateLimit{cost remaining} user(login:$l){followers(first:100,after:$c){totalCount "
      "pageInfo{hasNextPage} nodes{login followers{totalCount} following{totalCount}}}}}",
      {{"l", "u1"}})["data"];
  EXPECT_EQ(page["rateLimit"], json({{"cost", 2}, {"remaining", 4998}}));
  EXPECT_EQ(page["user"]["followers"]["nodes"].size(), 100);

  const json batch = wire.graphql(R"(query Batch { # comment
      found: nodes(ids: ["MDQ6VXNlcjc3", "????"]) { __typename ...Who } } fragment Who on User { n: databaseId })");
  EXPECT_EQ(batch["data"], json::parse(R"({"found":[{"__typename":"User","n":77},null]})"));
  EXPECT_EQ(batch["errors"][0]["path"], json({"found", 1}));
}

TEST(SimulatedGithub, RefusesAWrongQuery) {
  const Wire wire{"github"};
  const std::string good = R"(query($n:Int=5){user(login:"u1"){followers(first:$n){edges{node{...on User{id}}}}}})";
  EXPECT_FALSE(wire.graphql(good).contains("errors"));
  std::vector<std::string> wrong{"{viewer{nmae}}",
                                 "{viewer}",
                                 "{user{id}}",
                                 "{user(login:$l){id}}",
                                 "{viewer{followers(first:101){nodes{id}}}}",
                                 "{viewer{...A}} fragment A on User{...A}"};
  for (std::size_t size = 0; size < good.size(); ++size) wrong.push_back(good.substr(0, size));
  for (const std::string& query : wrong) {
    const json reply = wire.graphql(query);
    EXPECT_TRUE(reply.contains("errors") && !reply.contains("data")) << query;
  }
}

TEST(Serving, OddParametersGiveValidJson) {
  const std::multimap<std::string, std::string> targets{{"mock", "/accounts/"},
                                                        {"twitter", "/2/users?ids="},
                                                        {"twitter", "/2/users/by?usernames="},
                                                        {"twitter", "/2/users/1/followers?max_results="},
                                                        {"twitter", "/2/users/1/followers?pagination_token="},
                                                        {"weibo", "/2/users/counts.json?uids="},
                                                        {"weibo", "/2/friendships/friends.json?uid=1&cursor="},
                                                        {"bluesky", "/xrpc/app.bsky.graph.getFollows?actor="},
                                                        {"bluesky", "/xrpc/com.atproto.sync.listRepos?cursor="},
                                                        {"mastodon", "/api/v1/accounts/1/followers?max_id="},
                                                        {"mastodon", "/api/v1/accounts/1/followers?since_id="},
                                                        {"mastodon", "/api/v1/accounts/lookup?acct="},
                                                        {"mastodon", "/api/v1/directory?offset="},
                                                        {"github", "/user/1/followers?page="},
                                                        {"github", "/users?since="},
                                                        {"gitea", "/api/v1/users/search?page="},
                                                        {"gitea", "/api/v1/users/"}};
  for (const auto& [api, target] : targets) {
    const Wire wire{api};
    for (const char* value :
         {"", "0", "-1", ",", "@", "%22%5C%00%FF", "did:%22:%", "2147483647", "18446744073709551615"}) {
      const HttpResponse response = wire.get(target + value);
      EXPECT_LT(response.status, 500) << target << value;
      EXPECT_TRUE(json::accept(response.body)) << target << value << ": " << response.body;
    }
  }
}

}  // namespace
}  // namespace saunter::contract
