#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"
#include "adapters/mock/simulated_network.hpp"
#include "tests/adapters/flat_answer.hpp"

namespace saunter::contract {

inline constexpr WallTime test_epoch = std::chrono::sys_days{std::chrono::year{2027} / 1 / 5} + Duration{37'421'250};

// One way of using one API.
struct Pairing {
  std::string name;
  std::string api;
  std::string token;
  std::string login;
  std::string quirks;
};

inline std::ostream& operator<<(std::ostream& out, const Pairing& pairing) { return out << pairing.name; }
const std::vector<Pairing>& pairings();
const Pairing& pairing_named(std::string_view name);

// 300 accounts in a row, with labels and descriptions. Account 1 has 250 followers and follows 80 accounts, account 2
// has 200 followers, and account 300 has none: lists that end inside a page, on its edge, and at once.
Graph sample_graph();

// An adapter joined to its simulated network, on a clock that moves only when told.
class Rig {
 public:
  explicit Rig(const Pairing& pairing, MockOptions options = {}, Graph served = sample_graph(),
               std::vector<std::string> fields = {});

  // One request.
  Reading send(const Question& question);
  // Logs in and asks again where the adapter says so.
  Reading ask(const Question& question);
  // Follows `next` to the end. Throws unless every outcome is an answer, or a step towards one.
  FlatAnswer answer(Question question);

  std::string handle(std::uint64_t id) const;
  AccountRecord resolve(std::uint64_t id);
  Subject subject(std::uint64_t id);
  Question look_up(std::uint64_t id);
  // The first question for a list. Where profiles carry their lists, that is a look-up.
  Question first_page(std::uint64_t id, Direction direction, std::uint32_t limit = 0);
  std::vector<AccountRecord> list(std::uint64_t id, Direction direction, std::uint32_t limit = 0);
  std::vector<std::string> true_list(std::uint64_t id, Direction direction) const;

  const Traits& traits() const { return adapter->traits(); }

  std::string api;
  std::shared_ptr<const Graph> graph;
  std::unique_ptr<SimulatedNetwork> network;
  std::unique_ptr<Adapter> adapter;
  WallTime now = test_epoch;
  Spending spent;
};

std::vector<std::string> handles_of(const std::vector<AccountRecord>& accounts);
std::string describe(const Outcome& outcome);

template <class Kind>
testing::AssertionResult is(const Reading& reading) {
  return testing::AssertionResult{std::holds_alternative<Kind>(reading.outcome)} << describe(reading.outcome);
}

class Contract : public testing::TestWithParam<Pairing> {};

}  // namespace saunter::contract
