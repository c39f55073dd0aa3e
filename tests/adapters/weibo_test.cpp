#include "tests/adapters/talk.hpp"

namespace saunter::talk::weibo {
namespace {

const std::string an =
    R"({"id":5000000001,"idstr":"5000000001","screen_name":"小安","province":11,"followers_count":"12",
  "friends_count":30,"statuses_count":7,"verified":false,"created_at":"Tue Mar 04 05:06:07 +0800 2014"})";
const std::string status = R"({"ip_limit":1000,"remaining_ip_hits":990,"user_limit":150,"remaining_user_hits":"140",
  "limit_time_unit":"HOURS","reset_time":"2027-01-02 18:20:00","reset_time_in_seconds":1200,"api_rate_limits":[]})";

std::string error(int code) { return R"({"error":"text","error_code":)" + std::to_string(code) + "}"; }

void expect_codes(std::initializer_list<int> codes, const char* outcome) {
  for (const int code : codes) expect_rows("weibo", {{followers("1"), 400, error(code), outcome}});
}

}  // namespace

TEST(Weibo, SendsItsOwnKindOfHeaderAndEncodesNames) {
  const Talk talk{"weibo"};
  const auto request = talk.request(resolve({"小安"}));
  EXPECT_EQ(request.url, "https://api.test/2/users/show.json?screen_name=%E5%B0%8F%E5%AE%89");
  EXPECT_EQ(request.headers.find("authorization"), std::string{"OAuth2 "} + token);
  EXPECT_EQ(talk.request(following("5")).url, "https://api.test/2/friendships/friends.json?uid=5&count=50");
}

TEST(Weibo, AcceptsNumbersOrStrings) {
  Talk talk{"weibo", {.token = token, .fields = {"province"}}};
  talk.expect({look_up({"5000000001"}), 200, an, "answer [5000000001 小安 ok 12/30]"});
  EXPECT_EQ(iso_text(*talk.answer().accounts[0].created_at), "2014-03-03T21:06:07Z");
  EXPECT_EQ(talk.answer().accounts[0].fields.at(0), "11");
  talk.expect(
      {look_up({"1"}), 200, R"({"error":"no appkey","error_code":"10006"})", "needs a person...authorise again"});
}

TEST(Weibo, PollsItsQuotaForFree) {
  Talk talk{"weibo"};
  EXPECT_TRUE(talk.adapter->traits().buckets.at(0).polled);
  EXPECT_TRUE(talk.adapter->call(Question{QuotaPoll{}}).charges.empty());
  talk.expect({Question{QuotaPoll{}}, 200, status, "answer"});
  ASSERT_EQ(talk.reading.quotas.size(), 2);
  EXPECT_EQ(talk.reading.quotas[0].remaining, 140);
  EXPECT_EQ(talk.reading.quotas[1].limit, 1000);
  EXPECT_EQ(iso_text(talk.reading.quotas[0].resets_at), "2027-01-02T10:20:00Z");
}

TEST(Weibo, OnlyCursorZeroEndsAList) {
  expect_rows("weibo",
              {{followers("1"), 200, R"({"users":[],"next_cursor":200,"total_number":900})", "answer next=200"},
               {followers("1"), 200, R"({"users":[)" + an + R"(],"next_cursor":"0","total_number":900})",
                "answer [5000000001 小安 ok 12/30]"},
               {followers("1"), 200, "[]", "answer"},
               {followers("1"), 200, R"({"users":[]})", "fault..."}});
}

TEST(Weibo, WithheldCountsAreNoDegree) {
  expect_rows("weibo", {{look_up({"2"}), 200, R"({"id":2,"screen_name":"b"})", "answer [2 b private]"},
                        {look_up({"2"}), 200, R"({"id":2,"followers_count":0,"friends_count":0,"statuses_count":0})",
                         "answer [2 - private]"}});
}

TEST(Weibo, StopsATokenThatIsNeverShownCounts) {
  const Row withheld{look_up({"2"}), 200, R"({"id":2,"screen_name":"b"})", "answer [2 b private]"};
  Talk ordinary{"weibo"}, partner{"weibo"};
  partner.hear(look_up({"5000000001"}), 200, an);
  for (int i = 0; i < 20; ++i) partner.expect(withheld);
  for (int i = 0; i < 9; ++i) ordinary.expect(withheld);
  ordinary.expect({withheld.question, 200, withheld.body, "needs a person...this token cannot walk..."});
}

TEST(Weibo, WaitsForTheReportedResetOrTheClockHour) {
  Talk talk{"weibo"};
  talk.hear(Question{QuotaPoll{}}, 200, status);
  talk.expect({followers("1"), 403, error(10022), "wait 1205 s..."});
  talk.now += std::chrono::seconds{1205};
  talk.expect({followers("1"), 403, error(10022), "wait 2400 s..."});
}

TEST(Weibo, ASecondRefusalWaitsForMidnightInBeijingAndThenHourly) {
  using std::chrono::hours;
  for (const int code : {10023, 10024}) {
    Talk talk{"weibo"};  // at 18:00 there
    talk.expect({followers("1"), 403, error(code), "wait 3605 s..."});
    talk.expect({followers("2"), 403, error(code), "wait 3605 s..."});  // was in flight with the first
    talk.now += hours{1};
    talk.expect({followers("1"), 403, error(code), "wait 18005 s..."});
    talk.now += hours{5};
    talk.expect({followers("1"), 403, error(code), "wait 3605 s..."});
  }
}

TEST(Weibo, SkipsAccountsThatDoNotExist) {
  expect_codes({20003, 10013}, "unlistable missing");
  expect_rows("weibo", {{look_up({"2"}), 400, error(20003), "answer [2 - missing]"},
                        {probe({4, 5}), 200, R"([{"id":"5","followers_count":"1"}])", "answer [- - missing] [5 - ok]"},
                        {Question{QuotaPoll{}}, 403, error(10013), "needs a person: the token's own user..."}});
}

TEST(Weibo, DecidesByTheCode) {
  expect_codes({21335}, "needs a person: this token may read only its own lists...");
  expect_codes({10006, 21301, 21314, 21315, 21316, 21317, 21319, 21327, 21332}, "needs a person...authorise again");
  expect_codes({10004, 10005, 10014, 21321, 21330, 21337}, "needs a person: app or IP lacks permission...");
  expect_codes({10008, 10016, 10017, 20001, 20002, 20009, 10012, 10020, 10021, 21320}, "stop...text");
  expect_codes({99999}, "stop...99999, text");
  expect_codes({10001, 10002, 10003, 10009, 10010, 10011}, "fault...");
  expect_rows("weibo", {{followers("1"), 403, "<html>", "needs a person...firewall..."}});
}

TEST(Weibo, FindsATopAboveSparseIds) {
  for (const std::uint64_t top : {30ULL, 37'699ULL, 4'300'000'000ULL, 7'600'000'000ULL}) {
    Talk talk{"weibo"};
    const auto answer = talk.converse(Question{Extent{}}, [&](const std::string& url) {
      std::string body;
      for (auto at = url.find('='); at != std::string::npos; at = url.find("%2C", at + 1)) {
        const auto id = std::stoull(url.substr(at + (url[at] == '=' ? 1 : 3)));
        if (id <= top && id > top / 8 && id % 7 < 3)
          body += (body.empty() ? "" : ",") + ("{\"id\":" + std::to_string(id) + "}");
      }
      return HttpResponse{.body = "[" + body + "]"};
    });
    EXPECT_GE(answer.extent, top);
    EXPECT_LE(answer.extent, 2 * top);
  }
}

}  // namespace saunter::talk::weibo
