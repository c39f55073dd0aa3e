#pragma once

#include <functional>
#include <optional>
#include <span>

#include "daemon/fetch/draw_sequence.hpp"
#include "daemon/fetch/needs.hpp"
#include "daemon/fetch/network_setup.hpp"
#include "daemon/fetch/scheduler.hpp"
#include "storage/sqlite/crawl_file.hpp"

namespace saunter {

// The path of a request: it joins the scheduler to the world and to the disk. No request leaves before its cost is
// saved, and no reply waits longer to be saved than the disk makes it. It takes one turn at a time and calls nobody
// back; FetchLoop repeats the turns.
class Fetcher {
 public:
  // The logbook is saved together with the cache.
  Fetcher(CrawlFile& file, Logbook& logbook, World& world, const Config& config, NetworkSetup& setup, const Plan& plan,
          std::optional<int> most_failures);

  // Queues as much of it as the budget of queries allows.
  void add(std::span<const Need> needs);
  // Sends what may leave now. Returns whether anything is left to fetch or to save. Throws Halt.
  bool send();
  // Saves all that is unsaved, and what `also` writes, in one transaction. Throws Halt once it is no use trying again.
  bool try_commit(const std::function<void()>& also = {});
  // Waits until a reply lands, a request may leave, or a commit is worth another try.
  void wait();
  // Ends the crawl as soon as the replies in flight have landed, or a second has passed.
  void stop();

  // What is known without a request.
  CachedGraph& graph() { return state_.cache.graph(); }
  StoredAccount account(AccountKey account) { return state_.cache.account(account); }
  std::optional<ListState> list(AccountKey owner, Direction direction) { return state_.cache.list(owner, direction); }
  std::optional<AccountKey> seed(std::uint64_t place, const Reference& seed);
  std::vector<AccountKey> proven_profiles(std::size_t count, std::uint64_t choice) {
    return state_.cache.proven_profiles(count, choice);
  }
  PositionMap& positions() { return positions_; }
  DrawSequence& draws() { return draws_; }
  std::vector<AccountKey> look_ahead_for_draws() { return draws_.look_ahead(traits(), state_.ledger); }
  // Has the next run fetch it anew.
  void drop_account(AccountKey account) { state_.cache.drop_account(account); }

  const Traits& traits() const { return state_.traits(); }
  const Budget& budget() const { return state_.ledger.budget; }
  const Spending& spent() const { return logbook_.spent(); }
  // Before anything is drawn. It lifts a halt.
  void follow(const Plan& plan);
  void lift_halt() { scheduler_.start_over(); }
  void set_adapter(std::unique_ptr<Adapter> adapter) { state_.adapter = std::move(adapter); }
  void exclude(const NetworkSetup& setup) { state_.cache.exclude(setup.excluded_ids, setup.excluded_handles); }
  void set_budget(const Budget& budget) { state_.ledger.budget = budget; }
  void set_phase(std::string_view phase) { state_.ledger.phase = phase; }
  // Puts them down to the endpoint that this question would have gone to.
  void count_cache_hits(const std::string& phase, const Question& spared, std::int64_t hits);

  // How it is going.
  std::size_t accounts() const { return state_.cache.size(); }
  const Scheduler::Pause& pause() const { return scheduler_.pause(); }
  // Whether nothing will happen before the pause ends.
  bool is_idle() const {
    return !scheduler_.in_flight() && pause().until != never && pause().until > world_.now().steady;
  }
  bool database_locked() const { return database_locked_; }
  const std::string& last_fault() const { return scheduler_.last_fault(); }
  WallTime last_reply_at() const { return last_reply_at_; }

 private:
  bool must_end();

  CrawlFile& file_;
  Logbook& logbook_;
  World& world_;
  const Config& config_;
  FetchState state_;
  std::vector<IdRange> id_ranges_;
  PositionMap positions_;
  DrawSequence draws_;
  Scheduler scheduler_;
  bool commit_failed_ = false;
  bool database_locked_ = false;
  WallTime last_reply_at_;
  SteadyTime give_up_at_ = never;
};

}  // namespace saunter
