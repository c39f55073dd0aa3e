#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "daemon/fetch/job.hpp"

namespace saunter {

// A well-formed reply, with the job that it answers.
struct Claim {
  std::unique_ptr<Job> job;
  std::variant<Answer, Unlistable> said;
  Surprise surprise;
  Receipt receipt;
  Ticket ticket{};
  std::int64_t records = 0;
};

// Decides whether a server is telling the truth just now. A reply that shows less than was expected is held until a
// witness has come: a later reply on the same route that is as it should be, or else a canary. It is then asked for
// again, and believed if it says the same, for a spell of lies that covered both would have covered the witness too.
// Where surprises are so common that this would be dear, a witness shortly before stands in for the second asking.
// If a canary fails, all that is held is dropped, and the route sends only canaries until one passes.
class TruthTest {
 public:
  struct Rulings {
    std::vector<Claim> believed;
    Jobs to_ask_again;
  };
  // A route that cannot go on without a canary, or will not once its other work is done.
  struct Doubt {
    std::string_view route;
    std::int64_t strength = 0;
    const Job* held = nullptr;
  };

  explicit TruthTest(const Ledger& ledger) : ledger_(&ledger) {}

  Rulings weigh(Claim claim);
  Rulings canary_passed(const Job& canary, Ticket ticket, const Receipt& receipt, std::int64_t records, Ticket next);
  Rulings canary_failed(const Job& canary);
  // Nothing is known that the server could be tested with.
  Rulings no_canary(std::string_view name, SteadyTime now);

  std::vector<Doubt> doubts();
  bool holds_any() const;
  // Whether its work must wait for a canary.
  bool is_closed(std::string_view route) const;

 private:
  struct Witness {
    Sending began;
    Ticket last{};
    SteadyTime arrived;
    std::int64_t strength = 0;
  };
  struct Route {
    std::deque<Witness> witnesses;  // the latest
    std::vector<Claim> held;
    std::int64_t failed_strength = 0;  // above 0 while the last canary has failed
    Ticket true_from{};                // the first request after the last spell
    std::int64_t replies = 0, records = 0;
    std::int64_t check_requests = 0, check_records = 0;  // spent on doubts that proved needless
    std::int64_t believed_blanks = 0, blanks_in_a_row = 0;

    void add(const Witness& witness);
    const Witness* witness_after(const Claim& claim) const;
    bool is_closely_witnessed(const Claim& claim) const;
    bool expects_a_blank() const;
  };

  bool can_afford_check(const Route& route, const Claim& claim) const;
  void release(Route& route, Rulings& rulings) const;

  const Ledger* ledger_;
  std::map<std::string_view, Route> routes_;
};

}  // namespace saunter
