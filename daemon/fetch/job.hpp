#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "adapters/question.hpp"
#include "daemon/io/world.hpp"
#include "storage/cache/response_cache.hpp"

namespace saunter {

// How far the fetching of one list has come.
struct Paging {
  ListState list;
  std::int64_t stated = 0;  // the profile's count
  bool first_page_only = false;
  int empty_pages = 0;            // in a row
  std::set<std::size_t> cursors;  // hashes of those seen in this run
};

// What has gone wrong with a question since it was last answered.
struct Trouble {
  int failures = 0;
  int alone = 0;    // the latest failures in a row before each of which another account was answered
  int doubts = 0;   // times that the list came back empty against its count
  int repeats = 0;  // times that it was asked again at once
  bool wants_witness = false;
  Ticket since{};  // the first request that was sent after the last failure or doubt
  SteadyTime not_before;
};

// A question, and what its answer is for.
struct Job {
  enum class Purpose : std::uint8_t {
    accounts,  // the items are account keys
    seeds,     // the items are places among the seeds
    draws,     // the items are positions
    chore,     // log in, or poll the quota
    canary,    // shows whether the server answers at all; the answer is not kept
  };

  Purpose purpose = Purpose::accounts;
  Question question;
  std::vector<std::uint64_t> items;  // for a list, its owner
  Paging paging;
  Trouble trouble;

  AccountKey owner() const { return key_at(items.front()); }
  // Moves the last `count` items to a job of their own.
  Job split_off(std::size_t count);
};

inline Job Job::split_off(std::size_t count) {
  const auto take_last = [count](auto& values) {
    const auto first = values.end() - static_cast<std::ptrdiff_t>(std::min(count, values.size()));
    std::decay_t<decltype(values)> last(std::make_move_iterator(first), std::make_move_iterator(values.end()));
    values.erase(first, values.end());
    return last;
  };
  question.cursor.clear();
  return {.purpose = purpose,
          .question = {.kind = question.kind, .subjects = take_last(question.subjects)},
          .items = take_last(items),
          .trouble = trouble};
}

}  // namespace saunter
