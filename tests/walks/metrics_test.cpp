#include "sampling/walks/metrics.hpp"

#include <gtest/gtest.h>

#include "lab/compare/outcome.hpp"
#include "lab/compare/trial.hpp"
#include "sampling/graph/assortativity.hpp"
#include "tests/walks/fixtures.hpp"

namespace saunter::walk_tests {
namespace {

using comparison::Along;
using comparison::Metric;

TEST(Metrics, OfAWalkWorkedByHand) {
  const Graph path = graph_of(6, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}}, false);
  const ServedGraph served{path};
  MemoryGraph view{served, {}};
  WalkMeter meter{view};
  meter.add(
      std::vector<Visit>{{key_at(0)}, {key_at(0), Move::stay}, {key_at(1), Move::edge}, {key_at(3), Move::dummy}});
  const WalkMetrics metrics = meter.metrics();
  EXPECT_DOUBLE_EQ(metrics.stay_share(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(metrics.visits_per_account(), 4.0 / 3);
  EXPECT_DOUBLE_EQ(metrics.mean_degree_of_visits, 6.0 / 4);
  EXPECT_DOUBLE_EQ(metrics.mean_degree_of_accounts, 5.0 / 3);
  EXPECT_EQ(metrics.dummy_moves, 1);
  EXPECT_EQ(metrics.components, 2);
  meter.add(std::vector<Visit>{{key_at(2), Move::edge}});
  EXPECT_EQ(meter.metrics().components, 1);
}

// A path of four has assortativity -1/2, all of it from its two inner accounts. The fifth is not in the subgraph.
TEST(Metrics, LocalAssortativityAddsUpToTheGraphs) {
  const Graph path = graph_of(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}}, true);
  const ServedGraph served{path};
  MemoryGraph view{served, {}};
  const auto local = local_assortativity(std::array{key_at(1), key_at(0), key_at(3), key_at(2)}, view);
  const std::array expected{-1.0, 0.0, 0.0, -1.0};
  for (std::size_t row = 0; row < expected.size(); ++row) EXPECT_NEAR(local[row], expected[row], 1e-12);
}

TEST(Comparison, ConductanceOfTwoTrianglesAndABridge) {
  Graph graph = graph_of(6, {{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}, {2, 3}}, true);
  graph.attributes["side"] = {0, 0, 0, 1, 1, 1};
  EXPECT_DOUBLE_EQ(comparison::Truth(graph, false).cut->conductance, (1.0 / 6 * 1.0 / 3) / 0.25);
}

std::map<comparison::Point, comparison::Spread> spreads_of(const Graph& graph, Method method, const Budget& budget,
                                                           std::size_t runs) {
  const comparison::Study study{.costs = free_counts, .budget = budget};
  const comparison::Truth truth{graph, true};
  const comparison::Trials trials{study, {.settings = {.method = method, .walkers = 8}}, truth};
  comparison::RunPool pool;
  for (std::size_t run = 0; run < runs; ++run) pool.add(trials.run(run));
  return pool.spreads();
}

// Independent draws have an error that is known in closed form.
TEST(Comparison, ErrorOfUniformDrawsIsTheTextbooks) {
  Graph graph = generated("ba:1000");
  auto& labels = graph.attributes["label"];
  labels.resize(300, 1);
  labels.resize(1000, 0);
  auto spreads = spreads_of(graph, Method::uniform, {.steps = 49}, 400);
  EXPECT_NEAR(spreads[{Metric::label_error}].rms, std::sqrt(0.3 * 0.7 / 400), 0.003);
  EXPECT_NEAR((spreads[{Metric::label_error, 0, Along::queries, 200}].rms), std::sqrt(0.3 * 0.7 / 200), 0.004);
  EXPECT_NEAR(spreads[{Metric::unique_accounts}].mean, 1000 * (1 - std::pow(0.999, 400)), 2);
  EXPECT_NEAR(spreads[{Metric::l1_distance}].mean, 2 * std::pow(0.999, 400), 0.004);
}

TEST(Comparison, DummyEdgesRaiseTheConductanceOnlyAfterTheWarmUp) {
  const Graph graph = generated("barbell:4000");
  const double plain = comparison::Truth(graph, false).cut->conductance;
  auto spreads = spreads_of(graph, Method::usde, {.steps = 200}, 3);
  EXPECT_DOUBLE_EQ((spreads[{Metric::conductance, 0, Along::steps, 70}].mean), plain);
  EXPECT_GT(spreads[{Metric::conductance}].mean, 100 * plain);
}

TEST(Comparison, ACurveEndsWithItsShortestRun) {
  const comparison::Point early{Metric::stays, 0, Along::steps, 10};
  const comparison::Point late{Metric::stays, 0, Along::steps, 20};
  comparison::RunPool pool;
  pool.add(std::vector<comparison::Measurement>{{early, 1}, {late, 5}});
  pool.add(std::vector<comparison::Measurement>{{early, 7}});
  const auto spreads = pool.spreads();
  EXPECT_FALSE(spreads.contains(late));
  EXPECT_DOUBLE_EQ(spreads.at(early).mean, 4);
  EXPECT_DOUBLE_EQ(spreads.at(early).rms, 5);
}

}  // namespace
}  // namespace saunter::walk_tests
