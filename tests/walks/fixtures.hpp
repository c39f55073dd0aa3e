#pragma once

#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "lab/generators/generators.hpp"
#include "sampling/walks/memory_crawl.hpp"

namespace saunter::walk_tests {

inline constexpr CostModel free_counts{
    .page_size = 1000, .batch_size = 100, .lists_carry_counts = true, .probe_batch = 100, .probes_carry_counts = true};
inline constexpr CostModel paid_counts{.page_size = 100, .batch_size = 25};
inline constexpr CostModel paper_costs{.page_size = 1'000'000, .profile_carries_lists = true};

inline Graph graph_of(std::size_t accounts, const std::vector<std::pair<int, int>>& pairs, bool mutual) {
  std::vector<std::uint64_t> ids(accounts);
  std::iota(ids.begin(), ids.end(), 1);
  std::vector<Follow> follows;
  follows.reserve(pairs.size());
  for (const auto& [source, target] : pairs) follows.push_back({key_at(source), key_at(target)});
  return {std::move(ids), std::move(follows), mutual};
}

inline Graph generated(std::string_view name) { return *generate_graph(name, false); }

struct Variant {
  std::string name;
  Plan plan;
};

inline Plan plan_of(Method method, std::uint32_t walkers = 2, Tuning tuning = {}) {
  return {
      .method = method, .walkers = walkers, .random_seed = 1, .tuning = tuning, .mhrw_steps = 3, .mhrw_queries = 1000};
}

inline std::vector<Variant> exact_variants() {
  return {{"mhrw", plan_of(Method::mhrw)},
          {"srw", plan_of(Method::srw)},
          {"nbrw", plan_of(Method::nbrw)},
          {"beta_exact", plan_of(Method::beta_mhrw, 2, {.cost_reduction = false})},
          {"beta_steep", plan_of(Method::beta_mhrw, 2, {.cost_reduction = false, .beta = 2})},
          {"beta_epochs", plan_of(Method::beta_mhrw)},
          {"reselect_exact", plan_of(Method::reselect_mhrw, 2, {.cost_reduction = false})},
          {"reselect_epochs", plan_of(Method::reselect_mhrw)}};
}

inline std::vector<Variant> all_variants() {
  std::vector<Variant> variants = exact_variants();
  variants.insert(variants.end(),
                  {{"beta_live", plan_of(Method::beta_mhrw, 2, {.known_degrees = KnownDegrees::live})},
                   {"reselect_live", plan_of(Method::reselect_mhrw, 2, {.known_degrees = KnownDegrees::live})},
                   {"usde", plan_of(Method::usde, 2, {.warmup = 5, .gamma = 7})},
                   {"balanced", plan_of(Method::balanced)},
                   {"bfs", plan_of(Method::bfs)},
                   {"uniform", plan_of(Method::uniform)}});
  return variants;
}

inline constexpr auto variant_name = [](const auto& info) { return info.param.name; };

}  // namespace saunter::walk_tests
