#include "tests/adapters/talk.hpp"

namespace saunter::talk::github {
namespace {

const AdapterSettings anonymous;
const std::string not_found = R"({"message":"Not Found","status":"404"})";
const std::string ann =
    R"({"login":"ann","id":4242,"type":"User","followers":250,"following":80,"created_at":"2012-03-04T05:06:07Z"})";
const std::string bo =
    R"({"databaseId":77,"login":"bo","createdAt":"2010-01-01T00:00:00Z","followers":{"totalCount":3},"following":{"totalCount":9}})";
const std::string nobody = R"({"data":{"user":null},"errors":[{"type":"NOT_FOUND","path":["user"]}]})";
const std::string too_heavy =
    R"({"data":{"user":null},"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED","path":["user"]}]})";

Headers quota(const char* remaining) {
  return {{"x-ratelimit-limit", "5000"}, {"x-ratelimit-remaining", remaining}, {"x-ratelimit-reset", in_seconds(1800)}};
}

std::string page(const std::string& nodes, const std::string& more) {
  return R"({"data":{"user":{"databaseId":4242,"followers":{"pageInfo":{"hasNextPage":)" + more +
         R"(,"endCursor":"Y3Vy"},"nodes":[)" + nodes + "]}}}}";
}

std::string failure(const std::string& type, const std::string& message = "no") {
  return R"({"errors":[{"type":")" + type + R"(","message":")" + message + R"("}]})";
}

}  // namespace

TEST(GithubRest, ListsByIdAndPagesByTheLinkHeader) {
  Talk talk{"github", anonymous};
  const auto request = talk.request(followers("4242", "2", 100));
  EXPECT_EQ(request.url, "https://api.test/user/4242/followers?per_page=100&page=2");
  EXPECT_EQ(request.headers.find("x-github-api-version"), "2022-11-28");
  EXPECT_FALSE(talk.adapter->traits().costs.lists_carry_counts);
  talk.expect({followers("4242"),
               200,
               R"([{"login":"bo","id":77,"type":"User"},{"login":"club","id":78,"type":"Organization"}])",
               "answer [77 bo ok] [78 club outside] next=2",
               {{"link", R"(<https://api.test/user/4242/followers?per_page=100&page=2>; rel="next", )"
                         R"(<https://api.test/user/4242/followers?per_page=100&page=3>; rel="last")"}}});
  talk.expect({followers("4242", "4"), 200, "[]", "answer"});
}

TEST(GithubRest, SkipsWhoeverIsNoPublicUser) {
  const std::string blank = R"({"login":"cy","id":5,"type":"User","followers":0,"following":0})";
  expect_rows("github",
              {{resolve({"ann"}), 200, ann, "answer [4242 ann ok 250/80]"},
               {look_up({"5"}), 404, not_found, "answer [5 - missing]"},
               {followers("5"), 404, not_found, "unlistable missing"},
               {look_up({"5"}), 200, R"({"login":"club","id":5,"type":"Organization","followers":4,"following":0})",
                "answer [5 club outside]"},
               {look_up({"5"}), 200, blank, "answer [5 cy opted_out 0/0]"},
               {probe({5}), 200, blank, "answer [5 cy outside 0/0]"}},
              anonymous);
}

TEST(Github, TellsTheThreeMeaningsOf403Apart) {
  for (const auto& settings : {anonymous, AdapterSettings{.token = token}}) {
    const std::string secondary = R"({"message":"You have exceeded a secondary rate limit."})";
    expect_rows(
        "github",
        {{followers("1"), 403, R"({"message":"API rate limit exceeded"})", "wait 1801 s...", quota("0")},
         {followers("1"), 429, "{}", "wait 1801 s...", quota("0")},
         {followers("1"), 403, secondary, "wait 30 s...", {{"retry-after", "30"}}},
         {followers("1"), 403, secondary, "back off from 60 s...", quota("4000")},
         {followers("1"), 429, "", "back off from 60 s...", quota("4000")},
         {followers("1"), 403, R"({"message":"Forbidden here"})", "needs a person...Forbidden here...", quota("4000")},
         {followers("1"), 401, R"({"message":"Bad credentials"})", "needs a person...Bad credentials..."},
         {followers("1"), 400, R"({"message":"Unknown version"})", "stop...Unknown version..."},
         {followers("1"), 422, R"({"message":"Validation Failed"})", "stop...Validation Failed..."}},
        settings);
  }
}

TEST(GithubRest, FindsTheTopId) {
  Talk talk{"github", anonymous};
  const auto answer = talk.converse(Question{Extent{}}, [](const std::string& url) {
    const auto id = (number_after(url, "since=") / 10 + 1) * 10;
    return HttpResponse{.body = id <= 3000 ? R"([{"login":"x","id":)" + std::to_string(id) + "}]" : "[]"};
  });
  EXPECT_EQ(answer.extent, 3000);
}

TEST(GithubGraphql, ListsCarryCounts) {
  const std::string blank =
      R"({"databaseId":5,"login":"cy","followers":{"totalCount":0},"following":{"totalCount":0}})";
  expect_rows(
      "github",
      {{followers("4242"), 200, page(bo + ",null", "true"), "answer [77 bo ok 3/9] omitted=1 next=Y3Vy"},
       {followers("4242"), 200, page(blank, "false"), "answer [5 cy opted_out 0/0]"},
       {followers("4242"), 200, page(bo, "null"), "fault..."},
       {resolve({"no", "bo"}), 200, R"({"data":{"u0":null,"u1":)" + bo + R"(},"errors":[{"type":"NOT_FOUND"}]})",
        "answer [- no missing] [77 bo ok 3/9]"}});
}

TEST(GithubGraphql, TellsARenamedAccountFromAVanishedOne) {
  Talk talk{"github"};
  talk.expect({followers("1"), 200, nobody, "ask again"});
  talk.expect({followers("1"), 404, not_found, "unlistable missing"});

  talk.expect({followers("2"), 200, page(bo, "false"), "ask again"});  // the login has passed to 4242
  EXPECT_EQ(talk.request(followers("2")).url, "https://api.test/user/2");
  talk.expect({followers("2"), 200, R"({"id":2,"login":"anne"})", "ask again"});
  EXPECT_THAT(talk.request(followers("2")).body, testing::HasSubstr(R"("l":"anne")"));
  talk.expect({followers("2"), 200, nobody, "ask again"});  // it may have changed once more
  talk.expect({followers("2"), 200, R"({"id":2,"login":"anne"})", "ask again"});
  talk.expect({followers("2"), 200, nobody, "unlistable missing"});
}

TEST(GithubGraphql, AListInFlightUnderTheOldLoginIsAskedForAgain) {
  Talk talk{"github"};
  const auto late = talk.request(following("2"));
  const auto late_outcome = [&] {
    return talk.adapter->read(following("2"), late, {.body = nobody}, talk.now).outcome;
  };
  talk.expect({followers("2"), 200, nobody, "ask again"});
  EXPECT_TRUE(std::holds_alternative<AskAgain>(late_outcome()));
  talk.expect({followers("2"), 200, R"({"id":2,"login":"anne"})", "ask again"});
  EXPECT_TRUE(std::holds_alternative<AskAgain>(late_outcome()));
  EXPECT_THAT(talk.request(following("2")).body, testing::HasSubstr(R"("l":"anne")"));
}

TEST(GithubGraphql, KeepsCursorsOutOfTheQueryAndChargesPoints) {
  Talk talk{"github"};
  const auto call = talk.adapter->call(followers("4242", "\"){evil}", 100));
  EXPECT_THAT(call.request.body, testing::EndsWith(R"("variables":{"l":"ann","c":"\"){evil}"}})"));
  EXPECT_EQ(call.charges.at(0).points, 2);
  EXPECT_EQ(talk.adapter->call(followers("4242", "", 10)).charges.at(0).points, 1);
  talk.hear(followers("4242"), 200, page(bo, "false"), quota("4998"));
  EXPECT_EQ(talk.adapter->traits().buckets.at(talk.reading.quotas.at(0).bucket).name, "graphql");
  talk.hear(probe({4242}), 200, ann, quota("4998"));
  EXPECT_EQ(talk.adapter->traits().buckets.at(talk.reading.quotas.at(0).bucket).name, "core");
  EXPECT_FALSE(talk.answer().accounts.at(0).counts) << "the two APIs' counts must not be mixed";
}

TEST(GithubGraphql, FindsLoginsThroughRestFirst) {
  Talk talk{"github"};
  const auto server = [](const std::string& url) {
    if (url.ends_with("/user/77"))
      return HttpResponse{.body = R"({"login":"bo","id":77,"type":"User","followers":4,"following":9})"};
    return url.ends_with("/graphql") ? HttpResponse{.body = R"({"data":{"u0":)" + bo + "}}"}
                                     : HttpResponse{404, {}, not_found};
  };
  const auto answer = talk.converse(look_up({"5", "77"}), server);
  EXPECT_EQ(talk.requests, 3);
  EXPECT_EQ(answer.accounts.at(0).state, AccountState::missing);
  EXPECT_EQ(answer.accounts.at(1).counts->followers, 3);
  EXPECT_EQ(talk.converse(look_up({"5", "6"}), server).accounts.size(), 2);
  EXPECT_EQ(talk.requests, 5);
}

TEST(GithubGraphql, ReadsErrorsThatComeWith200) {
  expect_rows("github",
              {{followers("1"), 200, failure("RATE_LIMITED"), "wait 1801 s...", quota("0")},
               {followers("1"), 200, failure("RATE_LIMIT"), "wait 1801 s...", quota("1")},
               {followers("1"), 200, failure("", "a secondary rate limit"), "back off from 60 s...", quota("9")},
               {followers("1"), 200, failure(""), "wait 9 s...", {{"retry-after", "9"}}},
               {followers("1"), 200, failure("INSUFFICIENT_SCOPES"), "needs a person..."},
               {followers("1"), 200, failure("SERVICE_UNAVAILABLE"), "fault..."},
               {followers("1"), 200, R"({"errors":[{"message":"no such field","locations":[{"line":1}]}]})",
                "stop...no such field"},
               {followers("1", "", 1), 200, too_heavy, "fault..."}});
}

TEST(GithubGraphql, HalvesWhatIsTooHeavyAndRecovers) {
  Talk talk{"github"};
  const auto full = followers("4242", "", 100);
  talk.expect({full, 200, too_heavy, "ask again"});
  EXPECT_THAT(talk.request(full).body, testing::HasSubstr("first:50,"));
  talk.expect({full, 200, R"({"data":null,"errors":[{"message":"Something went wrong"}]})", "ask again"});
  talk.expect({full, 502, "<html>", "fault..."});
  EXPECT_EQ(talk.adapter->call(full).most_records, 12);
  EXPECT_EQ(talk.adapter->traits().costs.batch_size, 12);
  for (int i = 0; i < 32; ++i) talk.hear(full, 200, page(bo, "false"));
  EXPECT_EQ(talk.adapter->call(full).most_records, 100);
}

}  // namespace saunter::talk::github
