#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/plan.hpp"
#include "sampling/walks/trace.hpp"

namespace saunter {

enum class Verdict : std::uint8_t { converged, not_converged, approximate };

inline constexpr std::array<std::string_view, 3> verdict_names{"converged", "not converged", "approximate"};
constexpr std::string_view name_of(Verdict verdict) { return verdict_names[static_cast<std::size_t>(verdict)]; }

struct Estimate {
  double value = 0;
  std::optional<double> low;  // the 95% interval, where the crawl can support one
  std::optional<double> high;
  double ess = 0;  // how many independent uniform draws would be as precise
  Verdict verdict = Verdict::not_converged;
};

inline constexpr std::size_t least_rounds_for_verdict = 40;
inline constexpr std::size_t least_visited_for_verdict = 100;

// What can be said of the crawl as a whole. No single estimate gets a better verdict.
struct Diagnosis {
  Verdict verdict = Verdict::not_converged;
  std::vector<std::string> advice;  // plain sentences: what is wrong, and what to do
};

// The sample. Replicates are a JK1 jackknife: each leaves out one independent part of the crawl.
struct Weights {
  std::vector<AccountKey> accounts;  // ascending; all are `counted`
  std::vector<double> weight;        // sums to 1, unless there are no accounts
  std::size_t replicates = 0;
  std::vector<float> replicate_weight;  // `replicates` values for each account; each replicate sums to 1
  Diagnosis diagnosis;
  std::optional<Estimate> population_size;
  std::optional<Estimate> reciprocity;  // the share of follows that are returned

  std::span<const float> replicates_of(std::size_t row) const {
    return std::span{replicate_weight}.subspan(row * replicates, replicates);
  }
};

enum class Wanted : std::uint8_t {
  everything,
  weights,  // the population's size and reciprocity may be left out
};

// Asks the graph only for what the walk asked for.
Weights weigh(const Plan& plan, const Trace& trace, GraphView& graph, Wanted wanted = Wanted::everything);

// result[walker][i] is that walker's own weighted mean over its first rounds[i] rounds, or NaN if it has none yet.
// `rounds` ascend.
std::vector<std::vector<double>> running_means(const Plan& plan, const Trace& trace, GraphView& graph,
                                               const std::function<double(AccountKey)>& value_of,
                                               std::span<const std::size_t> rounds);

}  // namespace saunter
