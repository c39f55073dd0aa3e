#include <gtest/gtest.h>

#include <cmath>

#include "sampling/diagnostics/precision.hpp"
#include "sampling/walks/methods.hpp"
#include "tests/estimation/trial.hpp"

namespace saunter::estimation_tests {
namespace {

// The relative error of mean followers, from the most popular accounts.
double rms_error(const KnownNetwork& network, Method method, const Budget& budget, int runs) {
  const auto seeds = network.popular_seeds();
  double squares = 0;
  for (int run = 0; run < runs; ++run) {
    const Trial trial{network, planned(method, budget, run), seeds, budget};
    squares += std::pow(trial.mean_followers().value / network.mean_followers() - 1, 2);
  }
  return std::sqrt(squares / runs);
}

TEST(Accuracy, AutoHasUnderHalfTheErrorOfNbrw) {
  const KnownNetwork network{"social:30000,degree=12"};
  EXPECT_LT(rms_error(network, Method::automatic, {.requests = 1000}, 25),
            rms_error(network, Method::nbrw, {.requests = 1000}, 50) / 2);
}

TEST(Accuracy, ErrorKeepsFallingOnTidyAndUntidyNetworks) {
  for (const char* name : {"social:60000,degree=10", "social:60000,degree=10,untidy=0.15"}) {
    const KnownNetwork network{name};
    const double small = rms_error(network, Method::automatic, {.requests = 300}, 12);
    const double tenfold = rms_error(network, Method::automatic, {.requests = 3000}, 6);
    const double hundredfold = rms_error(network, Method::automatic, {.requests = 30'000}, 2);
    EXPECT_LT(tenfold, small / 2) << name;
    EXPECT_LT(hundredfold, tenfold / 2) << name;
  }
}

// A true rate of 95% gives fewer than 88 of 100 once in 700 times.
TEST(Intervals, CoverTheMeanTheSizeAndReciprocity) {
  const KnownNetwork network{"social:10000,degree=8"};
  const auto seeds = network.popular_seeds();
  const double reciprocity = network.reciprocity();
  const Budget budget{.requests = 1000};
  std::array<int, 3> counts{};
  for (int run = 0; run < 100; ++run) {
    const Trial trial{network, planned(Method::automatic, budget, run), seeds, budget};
    counts[0] += covers(trial.mean_followers(), network.mean_followers()) ? 1 : 0;
    counts[1] += covers(*trial.sample.population_size, static_cast<double>(network.population().size())) ? 1 : 0;
    counts[2] += covers(*trial.sample.reciprocity, reciprocity) ? 1 : 0;
  }
  for (const int count : counts) EXPECT_GE(count, 88);
}

TEST(Intervals, ReciprocityIsCertainOnlyInACensus) {
  const KnownNetwork network{"ba:3000", true};
  for (const Method method : {Method::automatic, Method::mhrw}) {
    const Budget budget{.requests = 400};
    const Estimate share =
        *Trial{network, planned(method, budget, 1), network.popular_seeds(), budget}.sample.reciprocity;
    EXPECT_DOUBLE_EQ(share.value, 1);
    EXPECT_EQ(share.high, 1);
    // About 200 lists were read, and none of 200 draws is found 1 time in 40 where the true share is 1.8%.
    EXPECT_NEAR(*share.low, 0.975, 0.01);
  }
  const Budget ample{.requests = 10'000};
  const Trial census{network, planned(Method::automatic, ample, 1), network.popular_seeds(), ample};
  EXPECT_EQ(census.sample.reciprocity->low, 1);
}

TEST(Intervals, StillCoverAfterStoppingOnPrecision) {
  const KnownNetwork network{"social:10000,degree=8"};
  const auto seeds = network.popular_seeds();
  const Budget budget{.steps = 460};
  int stopped = 0;
  int covered = 0;
  for (int run = 0; run < 60; ++run) {
    Trial trial{network, planned(Method::automatic, budget, run), seeds, budget};
    std::optional<Estimate> previous;
    for (std::size_t rounds = 40; rounds <= trial.trace.rounds(); rounds = rounds * 3 / 2) {
      const Estimate latest = trial.mean_followers(weigh(trial.plan, trial.trace.first_rounds(rounds), trial.graph));
      if (precision_reached(0.08, latest, previous)) {
        ++stopped;
        covered += covers(latest, network.mean_followers()) ? 1 : 0;
        break;
      }
      previous = latest;
    }
  }
  EXPECT_EQ(stopped, 60);
  EXPECT_GE(covered, 0.86 * stopped);
}

TEST(PopulationSize, IsFoundByThePlainWalksToo) {
  const KnownNetwork network{"powerlaw:10000,degree=10"};
  for (const Method method : {Method::mhrw, Method::nbrw, Method::uniform}) {
    const Budget budget{.steps = 1500};
    const Trial trial{network, planned(method, budget, 1), network.popular_seeds(), budget};
    EXPECT_NEAR(trial.sample.population_size->value, 10'000, 1000) << name_of(method);
  }
}

}  // namespace
}  // namespace saunter::estimation_tests
