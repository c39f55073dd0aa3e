#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "adapters/adapter.hpp"
#include "base/invariant.hpp"
#include "daemon/fetch/ledger.hpp"
#include "daemon/fetch/quota.hpp"
#include "daemon/fetch/surprise.hpp"
#include "storage/cache/response_cache.hpp"

namespace saunter {

// What jobs read and write. It is the fetcher's own.
struct FetchState {
  Quota quota;
  std::unique_ptr<Adapter> adapter;
  ResponseCache cache;
  Ledger ledger;
  bool follows_ties = true;        // or else draws its accounts
  std::int64_t empty_endings = 0;  // lists that ended with an empty page, less those that did not
  std::set<std::pair<AccountKey, Direction>> spent_canaries;  // lists are taken in turn, since one may be gone

  const Traits& traits() const { return adapter->traits(); }
};

// What has gone wrong with a question since it was last answered.
struct Trouble {
  int failures = 0;
  int alone = 0;    // the latest failures in a row before each of which another account was answered
  int repeats = 0;  // times that it was asked again at once
  int flawed_pages = 0;
  bool wants_witness = false;
  bool is_suspect = false;  // it has failed alone, and is waited for
  Duration waited{0};
  SteadyTime failed_at;
  Ticket since{};  // the first request that was sent after the last failure
  SteadyTime not_before;
};

struct Sending {
  Ticket ticket{};
  SteadyTime at;
};

// Of the replies to a question that have been doubted.
struct Doubted {
  int times = 0;
  std::int64_t gist = 0;  // of the last
  bool was_witnessed = false;
};

// Where and when a reply came.
struct Receipt {
  std::string_view endpoint;
  Now now;
};

// A question, and what its answer is for. Each kind in jobs/ derives from it, and knows nothing of waiting or faults.
class Job {
 public:
  enum class Role : std::uint8_t {
    work,
    chore,   // goes before all else, and alone
    canary,  // asks for something known, to show whether the server answers truly; the answer is not kept
  };

  // Jobs of one lane wait for the same quota, and those of one route are witnesses for each other.
  struct Lane {
    std::string_view route;
    std::size_t kind = 0;
    bool later_page = false;

    auto operator<=>(const Lane&) const = default;
  };

  Job(FetchState& state, Question asked) : question(std::move(asked)), state_(state) {}
  virtual ~Job() = default;

  virtual Lane lane() const { return {"profiles", question.kind.index()}; }
  // How many accounts it is about, and how many of them one request can take.
  virtual std::size_t size() const { return 0; }
  virtual std::size_t batch_size() const { return 1; }
  // Moves that many of its accounts to a job of their own.
  virtual std::unique_ptr<Job> split_off(std::size_t /*count*/) { fail_invariant("only a batch is split"); }
  // Completes the question, once the job is down to one batch.
  virtual void prepare(std::int64_t /*most_records*/) {}
  // Whether its answer is no longer of use.
  virtual bool is_moot() const { return false; }
  // A canary on the same route, or null. It is a witness of this strength; with 0 it shows only that the server
  // answers. `choice` varies it.
  virtual std::unique_ptr<Job> canary(std::int64_t /*strength*/, std::uint64_t /*choice*/) const { return nullptr; }

  // A canary has failed if there is any surprise.
  virtual Surprise assess(const Answer& /*answer*/) const { return {}; }
  // Both store what they learn, count the queries, and return whether the job is done.
  virtual bool take(Answer answer, const Receipt& receipt) = 0;
  virtual bool restart(const Receipt& /*receipt*/) { fail_invariant("only a job with pages loses its cursor"); }
  // Stores that its accounts are in this state.
  virtual void give_up(AccountState /*state*/, const Receipt& /*receipt*/) {}

  Role role = Role::work;
  Question question;
  Trouble trouble;
  Doubted doubted;
  Sending began;              // the first request of the present answer
  bool is_midway = false;     // that answer takes several
  std::int64_t strength = 0;  // of a canary

 protected:
  FetchState& state_;
};

using Jobs = std::list<std::unique_ptr<Job>>;

// The jobs of one fetch, while they are being made.
struct JobList {
  FetchState& state;
  std::size_t queries_left = 0;
  Jobs jobs;

  // As many as the budget of queries still allows.
  template <class Item>
  std::span<const Item> affordable(const std::vector<Item>& wanted) {
    const std::size_t count = std::min(queries_left, wanted.size());
    queries_left -= count;
    return std::span{wanted}.first(count);
  }
};

}  // namespace saunter
