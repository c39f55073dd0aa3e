#pragma once

#include <list>
#include <map>
#include <optional>

#include "daemon/fetch/draw_sequence.hpp"
#include "daemon/fetch/job.hpp"
#include "daemon/fetch/ledger.hpp"
#include "daemon/fetch/needs.hpp"

namespace saunter {

// Turns needs into jobs, and answers into what the cache holds. It counts the queries, and knows nothing of time,
// quota or faults.
class Collector {
 public:
  Collector(const SQLite::Database& db, ResponseCache& cache, DrawSequence& draws, Ledger& ledger);

  // As many of the needs as the budget of queries allows; empty if it allows none. A job may hold many batches.
  std::optional<std::list<Job>> jobs_for(Needs needs, const Traits& traits);
  // Completes the question of a job that is down to one batch.
  void fill_in(Job& job, const Traits& traits);
  std::optional<Job> canary_for(const Job& job, std::uint64_t choice);
  // Whether the job's account has proved a dead end meanwhile.
  bool is_moot(const Job& job) const;

  // These return whether the job is done.
  bool take(Job& job, Answer answer, std::string_view endpoint, const Traits& traits, WallTime now);
  bool restart(Job& job, std::string_view endpoint);
  void give_up(Job& job, AccountState state, std::string_view endpoint, const Traits& traits, WallTime now);

  // The account that the seed at this place names; `no_account` if it names nobody.
  std::optional<AccountKey> seed(std::uint64_t place) const;

 private:
  struct OpenLists {
    int directions = 0;
    bool has_entries = false;
  };

  void add_list_jobs(std::list<Job>& jobs, AccountKey owner, std::optional<Direction> first_page_of);
  void store_page(Job& job, Answer page, WallTime now);
  void store_whole_lists(AccountKey owner, const Counts& counts, Answer& answer, WallTime now);
  void close_list(Job& job, std::string_view endpoint);

  ResponseCache& cache_;
  DrawSequence& draws_;
  Ledger& ledger_;
  std::map<std::uint64_t, AccountKey> seeds_;
  std::map<AccountKey, OpenLists> open_lists_;
  bool counts_trail_;
};

}  // namespace saunter
