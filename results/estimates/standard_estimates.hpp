#pragma once

#include <vector>

#include "storage/findings/findings.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

struct StandardEstimates {
  std::vector<NamedEstimate> estimates;  // without those that the network has no data for
  std::vector<CcdfPoint> follower_ccdf;
};

StandardEstimates standard_estimates(const SQLite::Database& db, const CrawlRecord& record, const Sample& sample);

}  // namespace saunter
