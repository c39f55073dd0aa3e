#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "results/render/document.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/walks/trace.hpp"
#include "storage/findings/crawl_facts.hpp"
#include "storage/findings/findings.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {

// What several sections of the report need.
struct ReportSource {
  CrawlReader crawl;
  bool with_figures = false;
  Weighing weighing = read_weighing(crawl.db).value_or(Weighing{});
  std::vector<NamedEstimate> estimates = read_estimates(crawl.db);
  Trace trace = read_trace(crawl.db, crawl.record.plan.walkers);
  std::unique_ptr<GraphView> graph = open_stored_graph(crawl.db, crawl.record.plan.max_degree);
  std::vector<SpendingRow> spending = read_spending_rows(crawl.db);

  // In one phase, or in all.
  Spending spent(std::optional<std::string_view> phase = {}) const;
  // 0.2.0 stored the sentence of a walk for `uniform` too.
  std::string population() const {
    const bool is_of_a_walk = crawl.record.population.find("connected to the seeds") != std::string::npos;
    return is_of_a_walk && !descriptor_of(plan().method).follows_ties ? "The accounts that uniform draws can find."
                                                                      : crawl.record.population;
  }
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
