#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sampling/diagnostics/advice.hpp"
#include "sampling/weights/weighted_rows.hpp"

namespace saunter {

// A walk, weighed and judged.
struct Sample {
  WeightedRows rows;  // all of them `counted`; the whole and each replicate sum to 1
  Diagnosis diagnosis;
  std::optional<Estimate> population_size;
  std::optional<Estimate> reciprocity;         // the share of follows that are returned
  std::optional<Estimate> share_out_of_reach;  // a lower bound
};

enum class Wanted : std::uint8_t {
  everything,
  weights,  // the population's size and reciprocity may be left out
};

// Asks the graph only for what the walk asked for.
Sample weigh(const Plan& plan, const Trace& trace, GraphView& graph, Wanted wanted = Wanted::everything);

// result[walker][i] is that walker's own weighted mean over its first rounds[i] rounds, or NaN if it has none yet.
// `rounds` ascend.
std::vector<std::vector<double>> running_means(const Plan& plan, const Trace& trace, GraphView& graph,
                                               const std::function<double(AccountKey)>& value_of,
                                               std::span<const std::size_t> rounds);

}  // namespace saunter
