#pragma once

#include <span>
#include <vector>

#include "sampling/graph/memory_graph.hpp"
#include "sampling/walks/walk.hpp"

namespace saunter {

struct MemoryCrawl {
  struct Payment {
    std::size_t round = 0;
    Spending so_far;
  };

  Trace trace;
  std::vector<Payment> payments;  // one for each round that cost something

  // What the first so many rounds cost, the choice of starts included.
  Spending spent(std::size_t rounds) const;
  Spending spent() const { return spent(trace.rounds()); }
  // How many rounds a smaller budget would have bought.
  std::size_t rounds_within(const Budget& budget) const;
};

// The plan's walk from these seeds, or from uniform draws if there are none.
std::unique_ptr<Walk> start_in_memory(const Plan& plan, std::span<const AccountKey> given, MemoryGraph& graph);

// Runs a walk until its steps, queries, requests, records or money are spent. A round that would pass the budget does
// not count. Without a step budget it also ends once a million steps in a row have found nothing to fetch.
MemoryCrawl crawl_in_memory(Walk& walk, const Plan& plan, MemoryGraph& graph, const Budget& budget);
MemoryCrawl crawl_in_memory(const Plan& plan, std::span<const AccountKey> seeds, MemoryGraph& graph,
                            const Budget& budget);

}  // namespace saunter
