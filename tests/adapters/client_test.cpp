#include "adapters/client/robots.hpp"
#include "base/errors.hpp"
#include "tests/adapters/talk.hpp"

namespace saunter::talk::client {
namespace {

using testing::HasSubstr;
using testing::Not;

void for_each_client(const std::function<void(Talk&)>& check) {
  for (const auto& network : networks()) {
    for (const auto* secret : {token, ""}) {
      SCOPED_TRACE(std::string{network.api} + " " + secret);
      Talk talk{network.api, {.token = secret}};
      check(talk);
    }
  }
}

void expect_refusal(const char* api, const AdapterSettings& settings, const char* cause) {
  EXPECT_THAT([&] { network_named(api).make(settings); }, testing::ThrowsMessage<UsageError>(HasSubstr(cause)));
}

}  // namespace

TEST(EveryClient, RetriesWhatIsBrokenAndNeverReadsItAsEmpty) {
  for_each_client([](Talk& talk) {
    for (const auto& question : {followers("1"), look_up({"1"})}) {
      for (const int status : {500, 502, 503, 504}) talk.expect({question, status, "<html>", "fault..."});
      for (const auto* body :
           {"", "<html>ok</html>", R"({"data":[{"id":"1")", "null", "7", "{}", "[7]", "[\"\xFF\"]"}) {
        talk.expect({question, 200, body, "fault..."});
      }
      talk.expect({question, 200, std::string(65, '[') + std::string(65, ']'), "fault...deeper than 64 levels"});
    }
  });
}

TEST(EveryClient, FollowsARedirectOnlyWithinItsOrigin) {
  for_each_client([](Talk& talk) {
    const auto question = followers("1");
    const auto original = talk.request(question).url;
    for (const auto* elsewhere : {"https://other.test/x", "//other.test/x", "http://api.test/x",
                                  "https://api.test:8443/x", "https://api.test@other.test/", "file:///x", ""}) {
      talk.expect({question, 302, "", "stop...network.url...", {{"location", elsewhere}}});
      EXPECT_EQ(talk.request(question).url, original);
    }
    talk.expect({question, 307, "", "ask again", {{"location", "/moved?page=1"}}});
    EXPECT_EQ(talk.request(question).url, "https://api.test/moved?page=1");
    talk.expect({question, 301, "", "ask again", {{"location", "https://API.test:443/again"}}});
    EXPECT_EQ(talk.request(question).url, "https://api.test/again");
  });
}

TEST(EveryClient, ShowsServersTextShortCleanAndWithoutTheToken) {
  for (const auto& network : networks()) {
    // The second copy lies across the place where the text is cut.
    const auto text =
        std::string{"bad "} + token + R"(\u001b[2J\n\u009b)" + std::string(150, 'x') + token + std::string(5000, 'y');
    const auto member = [&](const char* key) { return std::string{"\""} + key + "\":\"" + text + "\","; };
    Talk talk{network.api, {.token = token, .login = network.api == "bluesky" ? "me.test" : ""}};
    const auto reason = talk.hear(followers("1"), 403,
                                  "{" + member("detail") + member("error") + member("message") + R"("error_code":1})");
    EXPECT_THAT(reason, testing::AllOf(HasSubstr("bad ***"), Not(HasSubstr("s3cret")), Not(HasSubstr("\x1b")),
                                       Not(HasSubstr("\n")), Not(HasSubstr("\xC2\x9B"))));
    EXPECT_LT(reason.size(), 400);
  }
  expect_rows("twitter", {{followers("1"), 200, std::string{R"({"meta":{"next_token":")"} + token + R"("}})",
                           "fault...repeats our token"}});
}

TEST(EveryClient, TakesARefusalThatIsCutShortForAPassingFault) {
  for (const auto& network : networks()) {
    for (const int status : {400, 403, 404}) {
      Talk talk{network.api, {.token = token, .login = network.api == "bluesky" ? "me.test" : ""}};
      EXPECT_THAT(talk.hear(followers("1"), status, R"({"error":"Inval)"), testing::StartsWith("fault")) << network.api;
    }
  }
}

TEST(EveryClient, KeepsTextOutOfTheRequestsStructure) {
  for (const auto& network : networks()) {
    const Talk talk{network.api, {.token = token, .contact = "Ann (lab)\r\nx: y"}};
    auto question = followers("../a?b#c", "1&admin=1 \r\n");
    std::get<ListPage>(question.kind).owner.handle = "..";
    const auto request = talk.request(question);
    EXPECT_EQ(request.headers.find("user-agent"), "saunter/" SAUNTER_VERSION " (Ann %28lab%29%0D%0Ax: y)");
    for (const auto* part : {"/../", "?b", "#", "&admin", " ", "\n", token})
      EXPECT_THAT(request.url, Not(HasSubstr(part)));
  }
}

TEST(EveryClient, IgnoresImpossibleQuotaHeaders) {
  Talk talk{"twitter"};
  talk.expect(
      {followers("1"),
       429,
       "",
       "back off...",
       {{"x-rate-limit-remaining", "0"}, {"x-rate-limit-reset", "9223372036854775807"}, {"retry-after", "-1"}}});
  EXPECT_TRUE(talk.reading.quotas.empty());
  talk.expect({followers("1"), 429, "", "wait 61 s...", {{"retry-after", "Sat, 02 Jan 2027 10:01:00 GMT"}}});
}

TEST(EveryClient, SurvivesHalfAnEmoji) {
  Talk talk{"mastodon", {.fields = {"description"}}};
  talk.hear(look_up({"7"}), 200, R"({"id":"7","acct":"a","note":"\\ud83d \ud83d\ude00 \ude00\ud83d"})");
  EXPECT_EQ(talk.answer().accounts.at(0).fields.at(0), "\\ud83d \U0001F600 \uFFFD\uFFFD");
}

TEST(ClientSettings, AreRefusedWithTheCause) {
  expect_refusal("myspace", {}, "bluesky, mastodon");
  expect_refusal("mastodon", {}, "needs network.url");
  expect_refusal("mastodon", {.url = "a.example"}, "https://");
  expect_refusal("gitea", {.url = "https://ann:pw@a.example"}, "no user, password or query");
  expect_refusal("twitter", {.token = "a\r\nx: y"}, "token alone");
  expect_refusal("github", {.token = "t", .login = "ann"}, "no use for network.login");
  expect_refusal("bluesky", {.login = "ann.test"}, "needs its secret");
}

TEST(Robots, AreReadFirstAndHonoured) {
  const auto log_in = Question{LogIn{}};
  for (const auto* api : {"bluesky", "mastodon", "gitea"}) {
    Talk talk{api};
    EXPECT_EQ(talk.request(log_in).url, "https://api.test/robots.txt");
    EXPECT_FALSE(talk.request(log_in).headers.find("authorization"));
    talk.expect({log_in, 503, "", "fault..."});
    talk.expect({log_in, 200, "User-agent: *\nDisallow: /\n", "needs a person...robots.txt forbids..."});
    EXPECT_TRUE(talk.adapter->needs_login());
    talk.expect(
        {log_in, 200, "User-agent: GPTBot\nDisallow: /\n\nUser-agent: *\nDisallow: /api/v1/instance/", "answer"});
    EXPECT_FALSE(talk.adapter->needs_login());
  }
}

TEST(Robots, CanExcludeOneAccount) {
  Talk talk{"mastodon"};
  talk.hear(Question{LogIn{}}, 200, "User-agent: *\nDisallow: /api/v1/accounts/7/");
  talk.expect({followers("1"), 200, R"([{"id":"7"},{"id":"70","followers_count":1,"following_count":1}])",
               "answer [7 - opted_out] [70 - ok 1/1]"});
}

TEST(Robots, AreFollowedToAnotherHostAndAnyServerErrorForbidsAll) {
  Talk talk{"gitea"};
  talk.expect({{LogIn{}}, 501, "", "fault..."});
  talk.expect({{LogIn{}}, 301, "", "ask again", {{"location", "https://other.test/r.txt"}}});
  EXPECT_EQ(talk.request({LogIn{}}).url, "https://other.test/r.txt");
  EXPECT_FALSE(talk.request({LogIn{}}).headers.find("authorization"));
  talk.expect({{LogIn{}}, 200, "User-agent: *\nDisallow: /api/", "needs a person...robots.txt forbids..."});
}

TEST(Robots, ApplyToQueriesAndToEncodedText) {
  Talk{"mastodon"}.expect({{LogIn{}}, 200, "\xEF\xBB\xBFUser-agent: *\nDisallow: /*?limit=", "needs a person..."});
  EXPECT_FALSE(RobotRules{"User-agent: *\nDisallow: /%7Ezo\xC3\xAB"}.allow("/~zo%c3%ab/x"));
  EXPECT_TRUE(RobotRules{"User-agent: *\nDisallow: /a%2A"}.allow("/ab"));
  Talk talk{"bluesky"};
  talk.hear({LogIn{}}, 200, "User-agent: *\nDisallow: /*actor=did:plc:b&");
  talk.expect({followers("did:plc:a"), 200, R"({"followers":[{"did":"did:plc:b"},{"did":"did:plc:c"}]})",
               "answer [did:plc:b - opted_out] [did:plc:c - ok]"});
}

TEST(EveryClient, QuotesTheTitleOfAFirewallsPage) {
  for_each_client([](Talk& talk) {
    talk.expect({followers("1"), 403, "<html><head><TITLE>\n Attention Required!</TITLE>",
                 "needs a person...\"Attention Required!\"...firewall..."});
  });
}

TEST(Mastodon, HonoursPleromasOptOuts) {
  for (const std::string key : {"hide_followers", "hide_follows"}) {
    Talk{"mastodon"}.expect(
        {look_up({"7"}), 200, R"({"id":"7","pleroma":{")" + key + R"(":true}})", "answer [7 - opted_out]"});
  }
}

TEST(Gitea, SaysWhenItsSearchIsOff) {
  Talk{"gitea"}.expect({look_up({"7"}), 404, R"({"message":"not found"})", "stop...search...handles"});
}

TEST(Robots, FollowTheStandardsPrecedence) {
  EXPECT_TRUE(RobotRules{"User-agent: *\nDisallow: /\nUser-agent: x\nUser-Agent: Saunter\nDisallow:"}.allow("/api"));
  EXPECT_FALSE(RobotRules{"\xEF\xBB\xBFuser-agent: saunter # us\r\nuser-agent: x\r\ndisallow: /a"}.allow("/api"));
  EXPECT_TRUE(RobotRules{"User-agent: *\nDisallow: /\nAllow: /api"}.allow("/api/v1"));
  EXPECT_TRUE(RobotRules{"User-agent: *\nDisallow: /api\nAllow: /api"}.allow("/api"));
  const RobotRules wild{"User-agent: *\nDisallow: /*/users/*/followers$"};
  EXPECT_FALSE(wild.allow("/api/v1/users/ann/followers"));
  EXPECT_TRUE(wild.allow("/api/v1/users/ann/followers/x"));
  EXPECT_TRUE(wild.allow("/api/v1/users/ann/following"));
}

}  // namespace saunter::talk::client
