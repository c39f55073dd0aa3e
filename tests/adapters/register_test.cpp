#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/adapters/talk.hpp"

namespace saunter::talk::registers {
namespace {

Question run(std::uint64_t first, std::uint64_t count) { return {ReadRegister{first, count}}; }

std::string operation(int number, const char* name, const char* previous = "null", const char* type = "plc_operation") {
  return fmt::format(R"({{"type":"sequenced_op","seq":{},"did":"did:plc:{}","operation":{{"type":"{}","prev":{}}}}})",
                     number, name, type, previous);
}

std::vector<std::string> ids_of(const FlatAnswer& answer) {
  std::vector<std::string> ids(answer.accounts.size());
  std::ranges::transform(answer.accounts, ids.begin(), &AccountRecord::id);
  return ids;
}

TEST(Directory, GivesTheFirstOperationsOfItsPositions) {
  Talk talk{"bluesky", {.directory_url = "https://plc.test"}};
  EXPECT_EQ(talk.request(run(40, 5)).url, "https://plc.test/export?after=40&count=5");
  EXPECT_EQ(talk.request(run(0, 5000)).url, "https://plc.test/export?after=0&count=1000");
  talk.hear(run(40, 5), 200,
            operation(41, "a", "null", "create") + "\n" + operation(42, "z", R"("bafy")") + "\n" + operation(45, "b") +
                "\n" + operation(46, "c"));
  EXPECT_THAT(ids_of(talk.answer()), testing::ElementsAre("did:plc:a", "did:plc:b"));
  EXPECT_EQ(talk.answer().extent, 5);

  talk.hear(run(40, 5), 200, operation(42, "a") + "\r\n");
  EXPECT_EQ(talk.answer().extent, 2) << "a reply that ends early covers only so much";
}

TEST(Directory, IsClosedOrAtFault) {
  const Question extent{Extent{.of_register = true}};
  expect_rows("bluesky",
              {{extent, 404, "", "stop...directory_url..."},
               {extent, 200, R"({"did":"did:plc:a","operation":{"prev":null}})", "stop...sequence numbers..."},
               {run(40, 5), 200, operation(40, "a"), "fault..."},
               {run(40, 5), 200, operation(43, "a") + "\n" + operation(42, "b"), "fault..."},
               {run(40, 5), 200, operation(41, "a").substr(0, 30), "fault..."},
               {run(40, 5), 200, R"({"message":"busy"})", "fault..."},
               {run(40, 5), 200, "<html>", "fault..."},
               {run(40, 5), 429, "", "back off..."}});
}

TEST(Directory, NeverSeesTheLogin) {
  Talk talk{"bluesky", {.directory_url = "https://plc.test", .token = token, .login = "me.example.com"}};
  talk.hear({LogIn{}}, 404, "");
  talk.hear({LogIn{}}, 200, R"({"accessJwt":"a.1","refreshJwt":"r.1"})");
  EXPECT_TRUE(talk.request(look_up({"did:plc:a"})).headers.find("authorization"));
  EXPECT_FALSE(talk.request(run(0, 5)).headers.find("authorization"));
}

TEST(GithubRegister, KeepsTheUsersOfItsPositions) {
  Talk talk{"github"};
  EXPECT_EQ(talk.request(run(10, 300)).url, "https://api.test/users?per_page=100&since=10");
  talk.hear(run(10, 5), 200,
            R"([{"id":11,"login":"a","type":"User"},{"id":15,"login":"o","type":"Organization"},
                {"id":16,"login":"b","type":"User"}])");
  EXPECT_THAT(ids_of(talk.answer()), testing::ElementsAre("11", "15"));
  EXPECT_EQ(talk.answer().accounts.at(1).state, AccountState::outside);
  talk.expect({run(10, 5), 200, R"([{"id":10,"login":"a","type":"User"}])", "fault..."});
}

}  // namespace
}  // namespace saunter::talk::registers
