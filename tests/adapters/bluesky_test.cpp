#include <set>

#include "tests/adapters/talk.hpp"

namespace saunter::talk::bluesky {
namespace {

const std::string ann = R"({"did":"did:plc:aaa","handle":"ann.example.com","followersCount":120,"followsCount":80,
  "postsCount":45,"createdAt":"2024-02-01T10:00:00.000Z","labels":[]})";
const std::string shy = R"({"did":"did:plc:bbb","handle":"bo.example.com","labels":[{"val":"!no-unauthenticated"}]})";
const AdapterSettings account{.token = token, .login = "me.example.com"};
const Question log_in = Question{LogIn{}};
const Question profile = look_up({"did:plc:aaa"});

std::string error(const std::string& name, const std::string& message) {
  return R"({"error":")" + name + R"(","message":")" + message + R"("})";
}

std::string tokens(const std::string& n) { return R"({"accessJwt":"a.)" + n + R"(","refreshJwt":"r.)" + n + R"("})"; }

Talk logged_in() {
  Talk talk{"bluesky", account};
  talk.hear(log_in, 404, "");  // robots.txt
  talk.hear(log_in, 200, tokens("1"));
  return talk;
}

// The rows above the cursor; there is a cursor only on a full page.
auto relay_of(const std::set<std::uint64_t>& rows) {
  return [&rows](const std::string& url) {
    std::string repos, cursor;
    int count = 0;
    for (auto row = rows.upper_bound(number_after(url, "cursor=")); row != rows.end() && count < 2; ++row) {
      repos += (count == 0 ? "" : ",") + (R"({"did":"did:plc:)" + std::to_string(*row) + R"(","active":true})");
      if (++count == 2) cursor = R"(,"cursor":")" + std::to_string(*row) + '"';
    }
    return HttpResponse{.body = R"({"repos":[)" + repos + "]" + cursor + "}"};
  };
}

}  // namespace

TEST(Bluesky, BuildsItsRequests) {
  const Talk talk{"bluesky"};
  EXPECT_EQ(talk.request(look_up({"did:plc:a", "did:web:b%3A1"})).url,
            "https://api.test/xrpc/app.bsky.actor.getProfiles?actors=did%3Aplc%3Aa&actors=did%3Aweb%3Ab%253A1");
  EXPECT_EQ(talk.request(following("did:plc:a")).url,
            "https://api.test/xrpc/app.bsky.graph.getFollows?actor=did%3Aplc%3Aa&limit=50");
  EXPECT_FALSE(talk.request(profile).headers.find("authorization")) << "an app password is no bearer token";
}

TEST(Bluesky, ChoosesItsHosts) {
  const auto url_of = [](const AdapterSettings& settings, const Question& question) {
    return network_named("bluesky").make(settings)->call(question).request.url;
  };
  EXPECT_THAT(url_of({}, profile), testing::StartsWith("https://public.api.bsky.app/"));
  EXPECT_THAT(url_of(account, profile), testing::StartsWith("https://bsky.social/"));
  EXPECT_THAT(url_of(account, probe({1})), testing::StartsWith("https://bsky.network/"));
  EXPECT_THAT(url_of({.url = "http://127.0.0.1:1"}, probe({1})), testing::StartsWith("http://127.0.0.1:1/"));
  EXPECT_FALSE(logged_in().request(probe({1})).headers.find("authorization"));
}

TEST(Bluesky, OnlyAMissingCursorEndsAList) {
  Talk talk{"bluesky"};
  talk.expect(
      {followers("did:plc:z"), 200, R"({"subject":)" + ann + R"(,"followers":[],"cursor":"3k"})", "answer next=3k"});
  EXPECT_EQ(talk.reading.records, 0);
  talk.expect({following("did:plc:z"), 200,
               R"({"follows":[)" + shy + R"(,{"did":"did:plc:c","handle":"handle.invalid"}]})",
               "answer [did:plc:bbb bo.example.com opted_out] [did:plc:c - ok]"});
  EXPECT_EQ(talk.reading.records, 2);
  talk.expect({following("did:plc:z"), 200, R"({"subject":)" + ann + "}", "fault..."});
}

TEST(Bluesky, SkipsAccountsThatAreGone) {
  expect_rows(
      "bluesky",
      {{look_up({"did:plc:x", "did:plc:aaa", "did:plc:bbb"}), 200, R"({"profiles":[)" + ann + "," + shy + "]}",
        "answer [did:plc:x - missing] [did:plc:aaa ann.example.com ok 120/80] [did:plc:bbb bo.example.com opted_out]"},
       {resolve({"no.example.com"}), 200, R"({"profiles":[]})", "answer [- no.example.com missing]"},
       {profile, 400, error("AccountDeactivated", "Account is deactivated"), "answer [did:plc:aaa - deactivated]"},
       {profile, 400, error("AccountTakedown", "Account has been suspended"), "answer [did:plc:aaa - suspended]"},
       {profile, 400, error("InvalidRequest", "Profile not found"), "answer [did:plc:aaa - missing]"},
       {followers("did:plc:x"), 400, error("InvalidRequest", "Actor not found: did:plc:x"), "unlistable missing"},
       {resolve({"a.b"}), 400, error("InvalidRequest", "Unable to resolve handle"), "answer [- a.b missing]"},
       {resolve({"a.b"}), 400, error("HandleNotFound", "no"), "answer [- a.b missing]"}});
}

TEST(Bluesky, StopsWaitsOrRetries) {
  const auto limit = error("RateLimitExceeded", "Rate Limit Exceeded");
  const Headers spent{{"ratelimit-limit", "3000"}, {"ratelimit-remaining", "0"}, {"ratelimit-reset", in_seconds(200)}};
  expect_rows("bluesky",
              {{profile, 400, error("InvalidRequest", "too many"), "stop...too many..."},
               {profile, 403, error("Forbidden", "barred"), "needs a person...barred..."},
               {profile, 404, "", "stop..."},
               {profile, 501, error("MethodNotImplemented", "none"), "stop...none..."},
               {probe({1}), 501, error("MethodNotImplemented", "none"), "stop...relay_url..."},
               {profile, 401, error("AuthMissing", "Authentication Required"), "needs a person...network.login..."},
               {profile, 429, limit, "wait 7 s...", {{"retry-after", "7"}, spent[1], spent[2]}},
               {profile, 429, limit, "wait 201 s...", spent},
               {profile, 429, limit, "wait 201 s...", {spent[2]}},
               {profile, 429, limit, "back off from 60 s..."},
               {profile, 502, error("UpstreamFailure", "x"), "fault..."}});
  Talk talk{"bluesky"};
  talk.hear(profile, 200, R"({"profiles":[]})", spent);
  EXPECT_EQ(talk.reading.quotas.at(0).remaining, 0);
}

TEST(Bluesky, LogsInOnceAndReusesTheSavedLogin) {
  Talk first{"bluesky", {.token = "pass \"word\"", .login = "@me.example.com"}};
  first.hear(log_in, 404, "");
  EXPECT_EQ(first.request(log_in).body, R"({"identifier":"me.example.com","password":"pass \"word\""})");

  auto settings = account;
  settings.session = logged_in().reading.session.value();
  Talk restarted{"bluesky", settings};
  restarted.hear(log_in, 404, "");
  EXPECT_FALSE(restarted.adapter->needs_login());
  EXPECT_EQ(restarted.request(profile).headers.find("authorization"), "Bearer a.1");

  settings.url = "https://other.test";
  EXPECT_FALSE(Talk("bluesky", settings).request(profile).headers.find("authorization"));
}

TEST(Bluesky, RefreshesOnceForAllRequestsInFlight) {
  auto talk = logged_in();
  talk.hear(profile, 200, R"({"profiles":[]})");
  const auto late = talk.request(profile);
  const auto expired = error("ExpiredToken", "Token has expired");
  talk.expect({profile, 400, expired, "ask again"});
  EXPECT_EQ(talk.request(log_in).url, "https://api.test/xrpc/com.atproto.server.refreshSession");
  EXPECT_EQ(talk.request(log_in).headers.find("authorization"), "Bearer r.1");
  talk.expect({log_in, 200, tokens("2"), "answer"});
  EXPECT_THAT(talk.reading.session.value(), testing::HasSubstr("r.2"));
  EXPECT_TRUE(
      std::holds_alternative<AskAgain>(talk.adapter->read(profile, late, {400, {}, expired}, talk.now).outcome));
  EXPECT_FALSE(talk.adapter->needs_login());
}

TEST(Bluesky, FallsBackToOneLoginAndThenStops) {
  auto talk = logged_in();
  talk.now += std::chrono::hours{2};
  talk.expect({profile, 401, error("AuthMissing", "no"), "ask again"});
  talk.expect({log_in, 400, error("ExpiredToken", "Token has been revoked"), "ask again"});
  EXPECT_THAT(talk.request(log_in).url, testing::EndsWith("createSession"));
  talk.expect({log_in, 200, tokens("2"), "answer"});
  talk.expect({profile, 401, error("AuthMissing", "no"), "needs a person: credentials refused..."});
}

TEST(Bluesky, StopsOnRefusedCredentials) {
  logged_in().expect({profile, 400, error("InvalidToken", "bad"), "needs a person: credentials refused..."});
  for (const auto* name : {"AuthenticationRequired", "AuthFactorTokenRequired", "AccountTakedown"}) {
    Talk talk{"bluesky", account};
    talk.hear(log_in, 404, "");
    talk.expect({log_in, 401, error(name, "no"), "needs a person: credentials refused..."});
  }
}

TEST(Bluesky, EachRelayRowIsDrawnFromExactlyOnePosition) {
  const std::set<std::uint64_t> rows{1, 2, 3, 7, 9, 10, 20};
  Talk talk{"bluesky"};
  ASSERT_EQ(talk.converse(Question{Extent{}}, relay_of(rows)).extent, 19);
  for (std::uint64_t position = 0; position <= 21; ++position) {
    EXPECT_EQ(talk.converse(probe({position}), relay_of(rows)).accounts.at(0).id,
              rows.contains(position + 1) ? "did:plc:" + std::to_string(position + 1) : "");
  }
  talk.expect({probe({1}), 200, R"({"repos":[],"cursor":"17::did:plc:a"})", "stop...walk.seeds"});
}

TEST(Bluesky, FindsTheTopOfALargeRelayInFewRequests) {
  for (const std::uint64_t top : {1ULL, 2ULL, 4000ULL, 65'537ULL, 41'234'567ULL}) {
    const std::set<std::uint64_t> rows{1, top};
    Talk talk{"bluesky"};
    const auto extent = talk.converse(Question{Extent{}}, relay_of(rows)).extent;
    EXPECT_GE(extent, top - 1);
    EXPECT_LE(extent, top - 1 + top / 4096);
    EXPECT_LE(talk.requests, 20);
  }
}

}  // namespace saunter::talk::bluesky
