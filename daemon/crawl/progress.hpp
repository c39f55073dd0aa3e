#pragma once

#include "daemon/io/world.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// Estimates how far a crawl has come, from the pace of this run.
class ProgressGauge {
 public:
  ProgressGauge(const CrawlStatus& at_start, Now started, WallTime crawl_created);

  // Sets `share_done` and `time_left`.
  void update(CrawlStatus& status, const Budget& budget, Now now) const;

 private:
  CrawlStatus at_start_;
  Now started_;
  WallTime crawl_created_;
};

}  // namespace saunter
