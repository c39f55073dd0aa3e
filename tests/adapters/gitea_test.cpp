#include "tests/adapters/talk.hpp"

namespace saunter::talk::gitea {
namespace {

std::string user(const std::string& visibility = "public") {
  return R"({"id":7,"login":"ann","email":"ann@noreply.localhost","created":"2024-01-01T08:00:00+08:00","visibility":")" +
         visibility + R"(","followers_count":58,"following_count":0})";
}

const std::string not_found = R"({"errors":null,"message":"user does not exist"})";

}  // namespace

TEST(Gitea, BuildsItsRequests) {
  const Talk talk{"gitea", {.url = "https://api.test/git/", .token = "t"}};
  EXPECT_EQ(talk.request(followers("7")).url, "https://api.test/git/api/v1/users/ann/followers?limit=50&page=1");
  EXPECT_EQ(talk.request(followers("7")).headers.find("authorization"), "token t");
  EXPECT_EQ(talk.request(look_up({"7"})).url, "https://api.test/git/api/v1/users/search?limit=1&uid=7");
  EXPECT_EQ(talk.request(probe({0})).url, "https://api.test/git/api/v1/users/search?limit=1&page=1");
}

TEST(Gitea, PagesToTheTotalAlsoWhereTheServerCapsPages) {
  Talk talk{"gitea"};
  talk.hear(resolve({"ann"}), 200, user());
  talk.requests = 0;
  auto question = followers("7");
  std::get<ListPage>(question.kind).stated = 3;
  const auto one_a_page = [](const std::string&) {
    return HttpResponse{200, {{"x-total-count", "3"}}, "[" + user() + "]"};
  };
  talk.converse(question, one_a_page);
  EXPECT_EQ(talk.requests, 3);
  talk.converse(question, [](const std::string& url) {
    return HttpResponse{.body = number_after(url, "page=") <= 4 ? "[" + user() + "]" : "[]"};
  });
  EXPECT_EQ(talk.requests, 3 + 5) << "without a total, only an empty page ends the list";
}

TEST(Gitea, BelievesAListOnceItsOwnerProvesToHaveTheLogin) {
  const std::string club = R"({"id":9,"login":"club","email":"","followers_count":3,"following_count":0})";
  Talk talk{"gitea"};
  talk.expect({following("7"), 200, "[" + club + "]", "ask again", {{"x-total-count", "1"}}});
  EXPECT_EQ(talk.request(following("7")).url, "https://api.test/api/v1/users/search?limit=1&uid=7");
  talk.expect({following("7"), 200, R"({"data":[)" + user() + "]}", "answer [9 club outside 3/0]"});
  talk.expect({followers("7"), 404, not_found, "ask again"});
  talk.expect({followers("7"), 200, R"({"data":[]})", "unlistable missing"});

  talk.expect({following("8"), 200, "[]", "ask again"});
  talk.expect({following("8"), 404, not_found, "ask again"});
  EXPECT_EQ(talk.request(following("8")).url, "https://api.test/api/v1/users/ann") << "the search is off";
  talk.expect({following("8"), 200, user(), "unlistable missing"});
}

TEST(Gitea, ReadsStatesAndErrors) {
  const std::string club = R"({"id":9,"login":"club","email":"","followers_count":3,"following_count":0})";
  const Headers two{{"x-total-count", "2"}};
  expect_rows(
      "gitea",
      {{resolve({"ann"}), 200, user(), "answer [7 ann ok 58/0]"},
       {look_up({"7"}), 200, R"({"ok":true,"data":[)" + user("private") + "]}", "answer [7 ann opted_out 58/0]"},
       {look_up({"0"}), 200, R"({"ok":true,"data":[)" + user() + "]}", "answer [0 - missing]"},
       {resolve({"club"}), 200, club, "answer [9 club outside 3/0]"},
       {resolve({"ann"}), 404, not_found, "answer [- ann missing]"},
       {followers("7"), 401, R"({"message":"token is required"})", "needs a person...token is required..."},
       {followers("7"), 403, R"({"message":"required=[read:user]"})", "needs a person...read:user..."},
       {followers("7"), 429, "slow down", "back off from 60 s..."},
       {Question{Extent{}}, 200, R"({"data":[)" + user() + "]}", "answer extent=1", two},
       {probe({5}), 200, R"({"data":[]})", "answer [- - missing]"}});
}

}  // namespace saunter::talk::gitea
