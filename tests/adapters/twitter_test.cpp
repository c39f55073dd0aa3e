#include "tests/adapters/talk.hpp"

namespace saunter::talk::twitter {
namespace {

const std::string ann = R"({"id":"7001","name":"Ann","username":"Ann_x","protected":false,"verified":true,
  "created_at":"2012-03-04T05:06:07.000Z","description":"hi",
  "public_metrics":{"followers_count":3,"following_count":8,"tweet_count":40,"listed_count":0}})";
const std::string bo = R"({"id":"1500000000000000123","username":"bo","protected":true,
  "public_metrics":{"followers_count":9,"following_count":2,"post_count":1}})";

std::string problem(const std::string& type, const std::string& title, const std::string& name) {
  return R"({"value":")" + name + R"(","resource_id":")" + name + R"(","resource_type":"user","title":")" + title +
         R"(","type":"https://api.twitter.com/2/problems/)" + type + R"("})";
}

std::string errors(const std::string& problems) { return R"({"errors":[)" + problems + "]}"; }

}  // namespace

TEST(Twitter, AsksForCountsAndStatesTheWorstCasePrice) {
  const Talk talk{"twitter"};
  const auto page = talk.adapter->call(followers("7001", "0A1B", 1000));
  EXPECT_EQ(page.request.url,
            "https://api.test/2/users/7001/followers?max_results=1000&"
            "user.fields=public_metrics%2Cprotected%2Ccreated_at%2Cverified&pagination_token=0A1B");
  EXPECT_EQ(page.request.headers.find("authorization"), std::string{"Bearer "} + token);
  EXPECT_EQ(talk.adapter->traits().costs.price_per_record * page.most_records, Money::from_dollars(10));
  EXPECT_EQ(talk.adapter->call(look_up({"1", "2", "3"})).most_records, 3);
  EXPECT_THAT(talk.request(resolve({"a", "b"})).url, testing::HasSubstr("/2/users/by?usernames=a%2Cb&"));
}

TEST(Twitter, ReadsAttributesAndOnlyTheFieldsAskedFor) {
  Talk talk{"twitter", {.token = token, .fields = {"location", "description"}}};
  talk.hear(look_up({"7001", "1500000000000000123"}), 200, R"({"data":[)" + bo + "," + ann + "]}");
  const auto& account = talk.answer().accounts.at(0);
  EXPECT_EQ(iso_text(*account.created_at), "2012-03-04T05:06:07Z");
  EXPECT_EQ(account.posts, 40);
  EXPECT_EQ(account.verified, true);
  EXPECT_THAT(account.fields, testing::ElementsAre(std::nullopt, "hi"));
  EXPECT_EQ(talk.answer().accounts.at(1).posts, 1);
  EXPECT_EQ(talk.reading.records, 2);
}

TEST(Twitter, OnlyAMissingTokenEndsAList) {
  expect_rows("twitter",
              {{followers("1"), 200, R"({"data":[)" + ann + R"(],"meta":{"result_count":1,"next_token":"0A1B"}})",
                "answer [7001 Ann_x ok 3/8] next=0A1B"},
               {followers("1"), 200, R"({"meta":{"result_count":0,"next_token":"0A1B"}})", "answer next=0A1B"},
               {followers("1"), 200, R"({"meta":{"result_count":0}})", "answer"},
               {followers("1"), 200, "{}", "fault..."}});
}

TEST(Twitter, KeepsTheRestOfABatchOrPageAndBillsNoErrorEntry) {
  Talk talk{"twitter"};
  const auto gone =
      problem("resource-not-found", "Not Found Error", "2") + "," + problem("resource-not-found", "Forbidden", "3");
  talk.expect({look_up({"3", "7001", "2"}), 200, R"({"data":[)" + ann + R"(],"errors":[)" + gone + "]}",
               "answer [3 - suspended] [7001 Ann_x ok 3/8] [2 - missing]"});
  EXPECT_EQ(talk.reading.records, 1);
  talk.expect({followers("1"), 200, R"({"data":[)" + ann + R"(],"meta":{},"errors":[)" + gone + "]}",
               "answer [7001 Ann_x ok 3/8] [2 - missing] [3 - suspended]"});
  EXPECT_EQ(talk.reading.records, 1);
}

TEST(Twitter, SkipsAccountsThatAreGoneOrUnreadable) {
  const auto missing = problem("resource-not-found", "Not Found Error", "2");
  expect_rows(
      "twitter",
      {{look_up({"2"}), 404, errors(missing), "answer [2 - missing]"},
       {look_up({"2"}), 404, R"({"title":"Forbidden","type":"https://api.x.com/2/problems/resource-not-found"})",
        "answer [2 - suspended]"},
       {probe({2}), 200, errors(missing), "answer [- - missing]"},
       {resolve({"ann_x", "cy"}), 200,
        R"({"data":[)" + ann + R"(],"errors":[)" + problem("resource-not-found", "Forbidden", "Cy") + "]}",
        "answer [7001 Ann_x ok 3/8] [- Cy suspended]"},
       {followers("2"), 200, errors(missing), "unlistable missing"},
       {followers("2"), 404, missing, "unlistable missing"},
       {followers("2"), 200, errors(problem("resource-unavailable", "Forbidden", "2")), "unlistable suspended"},
       {followers("2"), 200, errors(problem("not-authorized-for-resource", "Authorization Error", "2")),
        "unlistable private"},
       {following("2"), 200, errors(problem("disallowed-resource", "Disallowed", "2")), "unlistable private"},
       {look_up({"1500000000000000123"}), 200, R"({"data":[)" + bo + "]}",
        "answer [1500000000000000123 bo private 9/2]"}});
}

TEST(Twitter, RetriesInternalErrorsAndMissingCounts) {
  const auto internal = problem("internal-error", "Internal Server Error", "2");
  expect_rows("twitter",
              {{followers("2"), 200, errors(internal), "fault..."},
               {look_up({"7001", "2"}), 200, R"({"data":[)" + ann + R"(],"errors":[)" + internal + "]}", "fault..."},
               {look_up({"2"}), 200, "{}", "fault..."}});
  Talk talk{"twitter"};
  talk.expect({look_up({"2"}), 200, R"({"data":[{"id":"2","username":"b"}]})", "fault...public_metrics"});
  EXPECT_EQ(talk.reading.records, 1) << "X bills it all the same";
}

TEST(Twitter, ReportsEachEndpointsQuota) {
  Talk talk{"twitter"};
  const Headers spent{
      {"x-rate-limit-limit", "15"}, {"x-rate-limit-remaining", "0"}, {"x-rate-limit-reset", in_seconds(600)}};
  talk.expect({following("1"), 200, R"({"meta":{"result_count":0}})", "answer", spent});
  const auto quota = talk.reading.quotas.at(0);
  EXPECT_EQ(talk.adapter->traits().buckets.at(quota.bucket).name, "following");
  EXPECT_EQ(quota.bucket, talk.adapter->call(following("1")).charges.at(0).bucket);
  EXPECT_EQ(quota.limit, 15);
  EXPECT_EQ(quota.remaining, 0);
  EXPECT_EQ(iso_text(quota.resets_at), "2027-01-02T10:10:00Z");
  talk.expect({following("1"), 429, R"({"title":"Too Many Requests","type":"about:blank"})", "wait 601 s...", spent});
  talk.expect({following("1"), 429,
               R"({"title":"UsageCapExceeded","type":"https://api.x.com/2/problems/usage-capped"})",
               "needs a person: usage cap reached...", spent});
}

TEST(Twitter, TellsItsErrorStatusesApart) {
  const std::string bad_token = R"({"errors":[{"parameters":{"pagination_token":["x"]},"message":"not valid"}],
    "title":"Invalid Request","type":"https://api.x.com/2/problems/invalid-request"})";
  expect_rows("twitter",
              {{followers("1"), 429, R"({"errors":[{"code":88,"message":"Rate limit exceeded"}]})",
                "back off from 10 s...exceeded"},
               {followers("1", "x"), 400, bad_token, "cursor expired"},
               {look_up({"1"}), 400, R"({"errors":[{"message":"ids is wrong"}],"title":"Invalid Request"})",
                "stop...ids is wrong..."},
               {look_up({"1"}), 404, "", "stop...network.url..."},
               {look_up({"1"}), 401, R"({"title":"Unauthorized","status":401})", "needs a person: token rejected..."},
               {look_up({"1"}), 402, R"({"title":"CreditsDepleted"})", "needs a person: out of credits..."},
               {look_up({"1"}), 403, R"({"title":"SpendCapReached","reset_date":"2027-02-01"})",
                "needs a person: spending limit reached until 2027-02-01..."},
               {look_up({"1"}), 403, R"({"title":"Client Forbidden","reason":"client-not-enrolled"})",
                "needs a person: plan or token..."},
               {look_up({"1"}), 403, R"({"errors":[{"code":453,"message":"subset"}]})",
                "needs a person: plan or token...subset..."}});
}

TEST(Twitter, RefreshesAUserTokenOnce) {
  Talk talk{"twitter", {.token = "first-refresh", .login = "app"}};
  const auto log_in = Question{LogIn{}};
  ASSERT_TRUE(talk.adapter->needs_login());
  EXPECT_EQ(talk.request(log_in).body, "grant_type=refresh_token&refresh_token=first-refresh&client_id=app");
  talk.expect({log_in, 200, R"({"access_token":"a1","refresh_token":"r1"})", "answer"});
  EXPECT_EQ(talk.request(look_up({"1"})).headers.find("authorization"), "Bearer a1");

  talk.now += std::chrono::hours{2};
  talk.expect({look_up({"1"}), 401, R"({"title":"Unauthorized"})", "ask again"});
  ASSERT_TRUE(talk.adapter->needs_login());
  EXPECT_THAT(talk.request(log_in).body, testing::HasSubstr("refresh_token=r1&"));
  talk.expect({log_in, 400, R"({"error":"invalid_request"})", "ask again"});
  talk.expect({log_in, 400, R"({"error":"invalid_request"})", "needs a person: credentials refused..."});
}

}  // namespace saunter::talk::twitter
