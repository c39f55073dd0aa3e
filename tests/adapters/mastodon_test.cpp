#include "tests/adapters/talk.hpp"

namespace saunter::talk::mastodon {
namespace {

std::string account(const std::string& id, const std::string& acct, const std::string& flags = "") {
  return R"({"id":")" + id + R"(","acct":")" + acct + R"(",)" + flags +
         R"("created_at":"2023-03-10T00:00:00.000Z","followers_count":120,"following_count":80,"statuses_count":45})";
}

const std::string ann = account("7", "ann", R"("hide_collections":null,"discoverable":false,"locked":true,)");
const std::string not_found = R"({"error":"Record not found"})";

Headers quota(const std::string& remaining, const std::string& reset) {
  return {{"x-ratelimit-limit", "300"},
          {"x-ratelimit-remaining", remaining},
          {"x-ratelimit-reset", "2027-01-02T" + reset + ":00.123456Z"}};
}

}  // namespace

TEST(Mastodon, BuildsItsRequests) {
  const Talk talk{"mastodon", {.url = "https://api.test/api/v1/"}};
  EXPECT_EQ(talk.request(look_up({"1", "2"})).url, "https://api.test/api/v1/accounts?id%5B%5D=1&id%5B%5D=2");
  EXPECT_EQ(talk.request(resolve({"ann"})).url, "https://api.test/api/v1/accounts/lookup?acct=ann");
  EXPECT_EQ(talk.request(followers("7", "5501")).url,
            "https://api.test/api/v1/accounts/7/followers?limit=50&max_id=5501");
  EXPECT_EQ(talk.adapter->traits().draws, Draws::seeds_only);
}

TEST(Mastodon, PagesByTheLinkHeaderWithoutLeavingTheServer) {
  const auto links = [](const std::string& host) {
    return Headers{{"link", "<https://" + host +
                                R"(/api/v1/accounts/7/followers?limit=80&since_id=5988>; rel="prev", <https://)" +
                                host + R"(/api/v1/accounts/7/followers?limit=80&max_id=5501>; rel="next")"}};
  };
  expect_rows("mastodon",
              {{followers("1"), 200, "[" + ann + "]", "answer [7 ann ok 120/80] next=5501", links("api.test")},
               {followers("1"), 200, "[" + ann + "]", "answer [7 ann ok 120/80] next=5501", links("other.test")},
               {followers("1"),
                200,
                "[" + ann + "]",
                "answer [7 ann ok 120/80]",
                {{"link", R"(<https://api.test/?since_id=1>; rel="prev")"}}},
               {followers("1", "5501"), 200, "[]", "answer"}});
}

TEST(Mastodon, LeavesRemoteAccountsOutOfListsButCountsThem) {
  Talk talk{"mastodon"};
  const auto remote = account("8", "bo@other.example");
  talk.expect({followers("1"), 200, "[" + remote + "," + ann + "]", "answer [7 ann ok 120/80] omitted=1"});
  EXPECT_EQ(talk.reading.records, 2);
  talk.expect({look_up({"8"}), 200, remote, "answer [8 bo@other.example outside 120/80]"});
}

TEST(Mastodon, GivesOneStateFromAListAndFromALookUp) {
  for (const auto& [flag, state] :
       {std::pair{"hide_collections", "opted_out"}, {"noindex", "opted_out"}, {"suspended", "suspended"}}) {
    const auto entry = account("9", "cy", std::string{"\""} + flag + "\":true,");
    const auto outcome = std::string{"answer [9 cy "} + state + " 120/80]";
    expect_rows("mastodon", {{followers("1"), 200, "[" + entry + "]", outcome}, {look_up({"9"}), 200, entry, outcome}});
  }
  expect_rows("mastodon", {{look_up({"9"}), 200, R"({"id":"9","acct":"cy","followers_count":-1,"following_count":3})",
                            "answer [9 cy private]"}});
}

TEST(Mastodon, SkipsStopsWaitsOrRetries) {
  expect_rows("mastodon",
              {{look_up({"9"}), 404, not_found, "answer [9 - missing]"},
               {look_up({"9"}), 410, "", "answer [9 - suspended]"},
               {followers("9"), 404, not_found, "unlistable missing"},
               {followers("9"), 404, "<html>nginx</html>", "stop...network.url..."},
               {look_up({"9", "7"}), 200, "[" + ann + "]", "answer [9 - missing] [7 ann ok 120/80]"},
               {look_up({"9"}), 401, R"({"error":"The access token was revoked"})", "needs a person...revoked..."},
               {look_up({"9"}), 403, "Forbidden", "needs a person..."},
               {look_up({"9"}), 400, R"({"error":"bad"})", "stop...bad..."},
               {look_up({"9", "7"}), 422, R"({"error":"Mastodon::ValidationError"})", "stop...ValidationError..."},
               {look_up({"9"}), 429, R"({"error":"Too many requests"})", "wait 301 s...", quota("0", "10:05")},
               {look_up({"9"}), 429, "", "back off from 60 s..."},
               {probe({3}), 404, not_found, "stop...walk.seeds"}});
  expect_rows("mastodon",
              {{look_up({"9"}), 401, R"({"error":"This method requires an authenticated user"})",
                "needs a person...wants a token..."}},
              {});
}

TEST(Mastodon, LooksUpSinglyOnAnOldServer) {
  Talk talk{"mastodon"};
  talk.expect({look_up({"9", "7"}), 404, "", "ask again"});
  EXPECT_EQ(talk.adapter->traits().costs.batch_size, 1);
  EXPECT_EQ(talk.request(look_up({"7"})).url, "https://api.test/api/v1/accounts/7");
}

TEST(Mastodon, TellsItsTwoBucketsApart) {
  Talk talk{"mastodon"};
  EXPECT_EQ(talk.adapter->call(followers("7")).charges.size(), 1);
  EXPECT_EQ(talk.adapter->call(followers("7", "5501")).charges.size(), 2);
  const auto reported = [&](const char* cursor, const char* reset) {
    talk.hear(followers("7", cursor), 200, "[]", quota("12", reset));
    return talk.adapter->traits().buckets.at(talk.reading.quotas.at(0).bucket).name;
  };
  EXPECT_EQ(reported("", "10:05"), "requests");
  EXPECT_EQ(reported("5501", "10:05"), "requests");
  EXPECT_EQ(reported("5501", "10:15"), "paging");
  talk.now += std::chrono::minutes{12};
  EXPECT_EQ(reported("", "10:15"), "requests");
}

TEST(Mastodon, FindsTheSizeOfTheDirectory) {
  Talk talk{"mastodon"};
  const auto directory = [](const std::string& url) {
    return HttpResponse{.body = number_after(url, "offset=") < 900 ? "[" + ann + "]" : "[]"};
  };
  EXPECT_EQ(talk.converse(Question{Extent{}}, directory).extent, 899);
  EXPECT_EQ(talk.converse(probe({899}), directory).accounts.at(0).id, "7");
  EXPECT_EQ(talk.converse(probe({900}), directory).accounts.at(0).state, AccountState::missing);
}

}  // namespace saunter::talk::mastodon
