#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "lab/generators/generators.hpp"
#include "sampling/survey/block_layout.hpp"
#include "sampling/weights/estimators.hpp"
#include "tests/estimation/trial.hpp"

namespace saunter::estimation_tests::surveys {
namespace {

TEST(BlockLayout, CoversEachPositionOnceAndSpreadsEveryPrefix) {
  for (const std::uint64_t is_scattered : {0, 1}) {
    const BlockLayout layout{1003, 10, is_scattered};
    std::vector<int> drawn(1003);
    std::array<int, 4> in_quarter{};
    for (std::uint64_t turn = 0; turn < layout.turns(); ++turn) {
      const auto block = layout.block_at(turn, 7);
      for (std::uint64_t index = 0; block && index < block->count; ++index)
        ++drawn.at(block->first + index * block->stride);
      if (block && is_scattered == 0 && turn < 16) ++in_quarter.at(block->first / 320);
    }
    EXPECT_THAT(drawn, testing::Each(1));
    if (is_scattered == 0) {
      EXPECT_THAT(std::span{in_quarter}.first(3), testing::Each(4));
    }
  }
}

// Over 100 seeds at Bluesky's prices. True 95% intervals hold in under 87 of them once in 2,000 times.
class SurveyOf : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, SurveyOf, testing::Values("bluesky:60000", "bluesky:60000,untidy=0.15", "social:60000"));

TEST_P(SurveyOf, IsUnbiasedAndItsIntervalsHold) {
  constexpr int runs = 100;
  const Graph graph = *generate_graph(GetParam(), false);
  const ServedGraph served{graph};
  const auto log = sign_up_log(graph, 1);
  const CostModel costs{.batch_size = 25, .register_costs = {RegisterCosts::Kind::logged, 1000}};
  const Budget budget{.requests = 500};
  const auto followers = [&](AccountKey account) { return graph.stated(account, Direction::followers); };
  const std::map<std::string, std::function<double(AccountKey)>> variables{
      {"followers", followers},
      {"label", [&](AccountKey account) { return graph.attributes.at("label")[index_of(account)]; }},
      {"tail", [&](AccountKey account) { return followers(account) >= 100; }},
      {"wave", [&](AccountKey account) { return index_of(account) / 3000 == 7 && index_of(account) % 3 > 0; }}};

  std::map<std::string, double> truths;
  double size = 0;
  for (std::size_t index = 0; index < graph.size(); ++index) {
    if (!served.profile(key_at(index)).counted) continue;
    ++size;
    for (const auto& [name, variable] : variables) truths[name] += variable(key_at(index));
  }
  for (auto& [name, truth] : truths) truth /= size;
  truths["size"] = size;

  std::map<std::string, std::vector<Estimate>> estimates;
  for (std::uint64_t seed = 0; seed < runs; ++seed) {
    const Plan plan = make_plan({}, {.costs = costs, .budget = budget, .random_seed = seed});
    MemoryGraph view{served, {costs, plan.max_degree, seed, true, log}};
    const Sample sample = weigh(plan, crawl_in_memory(plan, {}, view, budget).trace, view);
    estimates["size"].push_back(sample.population_size.value());
    for (const auto& [name, variable] : variables) {
      MeanEstimator mean{sample.rows.replicates};
      for (std::size_t row = 0; row < sample.rows.size(); ++row)
        mean.add(variable(sample.rows.accounts[row]), sample.rows[row]);
      estimates[name].push_back(mean.result(sample.diagnosis.verdict));
    }
  }

  for (const auto& [name, truth] : truths) {
    double errors = 0, squares = 0;
    int covered = 0, converged = 0;
    for (const Estimate& estimate : estimates[name]) {
      errors += estimate.value - truth;
      squares += std::pow(estimate.value - truth, 2);
      covered += covers(estimate, truth) ? 1 : 0;
      converged += estimate.verdict == Verdict::converged ? 1 : 0;
    }
    EXPECT_LT(std::abs(errors), 3.5 * std::sqrt(squares)) << name;
    EXPECT_GE(covered, 87) << name;
    EXPECT_GE(converged, 90) << name;
  }
}

}  // namespace
}  // namespace saunter::estimation_tests::surveys
