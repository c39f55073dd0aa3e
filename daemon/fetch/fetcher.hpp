#pragma once

#include <functional>
#include <optional>

#include "daemon/fetch/network_setup.hpp"
#include "daemon/fetch/scheduler.hpp"
#include "storage/sqlite/crawl_file.hpp"

namespace saunter {

// The path of a request: it joins the scheduler to the world and to the disk. No request leaves before its cost is
// saved, and no reply waits longer to be saved than the disk makes it.
class Fetcher {
 public:
  Fetcher(CrawlFile& file, World& world, const Config& config, NetworkSetup& setup, const Plan& plan,
          std::optional<int> most_failures);

  // Returns when all of it is in the cache, or as much as the budget of queries allows. Throws Halt.
  void fetch(Needs needs);
  // Saves all that is unsaved, and what `also` writes, in one transaction. Outlasts a lock. Throws Halt.
  void commit(const std::function<void()>& also = {});
  // Ends the crawl as soon as the replies in flight have landed, or a second has passed.
  void stop();
  void throw_if_halted();

  ResponseCache cache;
  Ledger ledger;
  DrawSequence draws;
  Collector collector;
  Scheduler scheduler;

  // Called at least as often as the world's `wait` returns. It may write through the cache, but not commit.
  std::function<void()> attend = [] {};
  bool database_locked = false;
  WallTime last_reply_at;

 private:
  bool try_commit(const std::function<void()>& also);
  void send_what_may_leave();
  void wait_until(SteadyTime deadline);

  CrawlFile& file_;
  World& world_;
  const Config& config_;
  Sql save_quota_;
  std::optional<SteadyTime> give_up_at_;
};

}  // namespace saunter
