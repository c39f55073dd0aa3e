#include "tests/adapters/talk.hpp"

namespace saunter::talk::plain {

TEST(PlainMock, OneQueryGivesTheProfileAndBothLists) {
  Talk talk{"mock", {}};
  EXPECT_EQ(talk.request(resolve({"u7"})).url, "https://api.test/accounts/@u7");
  talk.expect(
      {look_up({"7"}), 200,
       R"({"id":"7","handle":"u7","followers_count":2,"following_count":1,"followers":["1","2"],"following":["9"]})",
       "answer [7 u7 ok 2/1]"});
  EXPECT_EQ(talk.answer().followers.at(1).id, "2");
  EXPECT_EQ(talk.answer().following.at(0).id, "9");
  EXPECT_EQ(talk.reading.records, 1);
}

TEST(PlainMock, ReadsStatesAndErrors) {
  const std::string head = R"({"id":"7","handle":"u7","followers_count":2,"following_count":1)";
  expect_rows("mock", {{look_up({"7"}), 200, head + R"(,"protected":true})", "answer [7 u7 private 2/1]"},
                       {look_up({"7"}), 200, head + R"(,"opted_out":true})", "answer [7 u7 opted_out 2/1]"},
                       {look_up({"7"}), 200, head + "}", "fault..."},
                       {look_up({"7"}), 404, R"({"error":"deactivated"})", "answer [7 - deactivated]"},
                       {probe({7}), 404, R"({"error":"missing"})", "answer [- - missing]"},
                       {look_up({"7"}), 404, "", "stop..."},
                       {look_up({"7"}), 401, "{}", "needs a person..."},
                       {look_up({"7"}),
                        429,
                        "{}",
                        "wait 6 s...",
                        {{"x-rate-limit-remaining", "0"}, {"x-rate-limit-reset", in_seconds(5)}}},
                       {Question{Extent{}}, 200, R"({"max_id":"37700"})", "answer extent=37700"}});
}

}  // namespace saunter::talk::plain
