#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "adapters/adapter.hpp"
#include "tests/adapters/flat_answer.hpp"

// These tests give the clients replies that are written from each API's description, never made by our mock.
namespace saunter::talk {

inline constexpr const char* token = "s3cret-token-0123456789";
inline constexpr std::int64_t start = 1'798'884'000;  // 2027-01-02T10:00:00Z

Question look_up(std::initializer_list<const char*> ids);
Question resolve(std::initializer_list<const char*> handles);
Question followers(const char* id, const char* cursor = "", std::uint32_t limit = 50);  // of the handle "ann"
Question following(const char* id);
Question probe(std::initializer_list<std::uint64_t> positions);

// A reply, and what the client must make of it, in the words of `Talk::hear`. "..." stands for any text.
struct Row {
  Question question;
  int status = 200;
  std::string body;
  std::string outcome;
  Headers headers;
};

// A client at https://api.test, with no server behind it.
class Talk {
 public:
  explicit Talk(std::string_view api, AdapterSettings settings = {.token = token});

  // The outcome as text: "answer [7 ann ok 3/8] next=abc", "unlistable private", "wait 61 s: reason" and so on.
  std::string hear(const Question& question, int status, const std::string& body, const Headers& headers = {});
  void expect(const Row& row);
  // Asks again with each `next` until there is none, and gives the last answer. `server` sees each URL.
  FlatAnswer converse(Question question, const std::function<HttpResponse(const std::string& url)>& server);

  HttpRequest request(const Question& question) const { return adapter->call(question).request; }
  const FlatAnswer& answer() const { return answered.value(); }

  std::unique_ptr<Adapter> adapter;
  WallTime now{std::chrono::seconds{start}};
  Reading reading;
  std::optional<FlatAnswer> answered;
  int requests = 0;
};

// Each row is given to a new client.
void expect_rows(std::string_view api, std::initializer_list<Row> rows,
                 const AdapterSettings& settings = {.token = token});
std::uint64_t number_after(const std::string& url, std::string_view name);
std::string in_seconds(std::int64_t seconds);  // the epoch time so long after the start

}  // namespace saunter::talk
