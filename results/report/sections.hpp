#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "results/crawl_reader.hpp"
#include "results/render/document.hpp"
#include "sampling/walks/trace.hpp"
#include "storage/findings/findings.hpp"

namespace saunter {

// What several sections of the report need.
struct ReportSource {
  ReportSource(const std::filesystem::path& database, bool figures);

  CrawlReader crawl;
  bool with_figures;
  std::optional<CrawlStatus> status;
  Weighing weighing;
  std::vector<NamedEstimate> estimates;
  Trace trace;
  std::unique_ptr<GraphView> graph;
  Spending spent;

  const Plan& plan() const { return crawl.record.plan; }
  std::optional<Estimate> estimate(std::string_view statistic) const { return find_estimate(estimates, statistic); }
};

using Blocks = std::vector<Block>;

void add_findings(const ReportSource& source, Blocks& blocks);
void add_attributes(const ReportSource& source, Blocks& blocks);
void add_walk(const ReportSource& source, Blocks& blocks);
void add_spending(const ReportSource& source, Blocks& blocks);
void add_left_out(const ReportSource& source, Blocks& blocks);
void add_subgraph(const ReportSource& source, Blocks& blocks);
void add_methods(const ReportSource& source, Blocks& blocks);

}  // namespace saunter
