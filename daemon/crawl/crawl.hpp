#pragma once

#include <functional>
#include <optional>

#include "daemon/crawl/progress.hpp"
#include "daemon/crawl/walk_driver.hpp"
#include "sampling/weights/estimate.hpp"
#include "storage/walk/stored_shelf.hpp"

namespace saunter {

// One run of the daemon on a database: it starts or resumes the walk, and keeps its checkpoint and status current.
// Replies are saved at once, so the checkpoint may lag: the rounds after it are taken again from the cache, for free.
class Crawl {
 public:
  struct Hooks {
    // Called between rounds and between waits. It may call `stop`, `reload`, `exclude` and `status`.
    std::function<void()> attend = [] {};
    // Estimates mean followers from the saved walk, for `budget.precision`.
    std::function<std::optional<Estimate>()> review;
  };

  Crawl(CrawlFile& file, World& world, const Config& config, NetworkSetup setup, Hooks hooks);

  // Returns how it ended. A finished crawl's status is left for the caller to store, once the findings are current.
  CrawlStatus run();
  void stop() { fetcher_.stop(); }
  // Throws UsageError, with nothing changed, if the adapter cannot serve this crawl.
  void reload(const Budget& budget, std::unique_ptr<Adapter> adapter);
  void exclude(const NetworkSetup& setup) { fetcher_.exclude(setup); }
  CrawlStatus status() const;
  const Plan& plan() const { return record_.plan; }

 private:
  void begin();
  void take_round_with_new_budget();
  [[noreturn]] void walk();
  void attend();
  void review_precision();
  bool checkpoint_is_due() const;
  void checkpoint();
  void archive(Archive& archive);
  void store_status(const CrawlStatus& status);
  CrawlStatus end(CrawlStatus::State state, const std::string& reason);

  CrawlFile& file_;
  World& world_;
  const Config& config_;
  NetworkSetup setup_;
  Hooks hooks_;
  CrawlRecord record_;
  Logbook logbook_;
  Fetcher fetcher_;
  FetchLoop loop_;
  Seeder seeder_;
  StoredShelf shelf_;
  WalkDriver driver_;
  std::int64_t next_review_ = 64;  // in rounds
  std::optional<Estimate> last_review_;
  std::size_t checkpoint_bytes_ = 0;
  SteadyTime checkpoint_at_;
  WallTime stepped_at_;
  std::optional<ProgressGauge> gauge_;
  std::optional<SteadyTime> status_at_;
  std::string status_reason_;
  bool has_new_budget_ = true;
  bool has_unsaved_plan_ = false;
  bool ending_ = false;
};

}  // namespace saunter
