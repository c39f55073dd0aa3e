#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sampling/diagnostics/advice.hpp"
#include "sampling/diagnostics/r_hat.hpp"
#include "tests/estimation/trial.hpp"

namespace saunter::estimation_tests {
namespace {

void expect_not_converged(const Diagnosis& diagnosis, const std::string& advice) {
  EXPECT_EQ(diagnosis.verdict, Verdict::not_converged);
  EXPECT_THAT(diagnosis.advice, testing::Contains(testing::HasSubstr(advice)));
}

TEST(Verdicts, ABarbellWithSeedsOnBothSidesHasNotConverged) {
  const KnownNetwork barbell{"barbell:4000", true};
  const Budget budget{.requests = 2000};
  for (const Method method : {Method::automatic, Method::mhrw, Method::nbrw}) {
    for (int run = 0; run < 5; ++run) {
      const Trial trial{barbell, planned(method, budget, run, 2), std::array{key_at(10), key_at(3990)}, budget};
      expect_not_converged(trial.sample.diagnosis, "Crawl each region from its own seeds");
    }
  }
}

TEST(Verdicts, FiftyRequestsAreTooFew) {
  const KnownNetwork network{"social:5000"};
  for (const Method method : {Method::automatic, Method::mhrw}) {
    const Trial trial{network, planned(method, {.requests = 50}, 1), network.popular_seeds(), {.requests = 50}};
    expect_not_converged(trial.sample.diagnosis, "too short to judge");
    EXPECT_GT(trial.sample.diagnosis.growth, 4);
  }
}

TEST(Verdicts, AnIslandClaimsNoMoreThanItself) {
  const KnownNetwork island{"ba:12,m=2"};
  for (const Method method : {Method::automatic, Method::mhrw}) {
    const Trial trial{island, planned(method, {.steps = 5000}, 1), island.popular_seeds(), {.steps = 5000}};
    expect_not_converged(trial.sample.diagnosis, " 12 accounts");
  }
}

TEST(Verdicts, BiasedWalksAreNeverConverged) {
  const KnownNetwork network{"ba:20000"};
  const Budget budget{.steps = 1000};
  const auto verdict = [&](Method method, KnownDegrees degrees) {
    Plan plan = planned(method, budget, 1);
    plan.tuning.known_degrees = degrees;
    return Trial{network, plan, network.popular_seeds(), budget}.mean_followers().verdict;
  };
  EXPECT_EQ(verdict(Method::bfs, KnownDegrees::epochs), Verdict::approximate);
  EXPECT_EQ(verdict(Method::usde, KnownDegrees::epochs), Verdict::approximate);
  EXPECT_EQ(verdict(Method::beta_mhrw, KnownDegrees::live), Verdict::approximate);
  EXPECT_EQ(verdict(Method::reselect_mhrw, KnownDegrees::live), Verdict::approximate);
  EXPECT_EQ(verdict(Method::beta_mhrw, KnownDegrees::epochs), Verdict::converged);
}

// The figures are those of R's posterior 1.4.0:
//   rhat_basic(outer(0:199, 0:3, function(r, w) (7 * r * r + 3 * r + 11 * w) %% 23 + shift * w + drift * r))
TEST(SplitRHat, AgreesWithAnIndependentPackage) {
  const auto r_hat = [](double shift, double drift) {
    Terms terms;
    for (int round = 0; round < 200; ++round) {
      for (int walker = 0; walker < 4; ++walker) {
        const int noise = (7 * round * round + 3 * round + 11 * walker) % 23;
        terms.push_back({1, static_cast<float>(noise + shift * walker + drift * round)});
      }
    }
    return split_r_hat(terms, 4, 10);
  };
  EXPECT_NEAR(r_hat(0, 0), 1.041000112991, 1e-11);
  EXPECT_NEAR(r_hat(3, 0), 1.267828665426, 1e-11);
  EXPECT_NEAR(r_hat(0, 0.125), 1.381585994923, 1e-11);
}

TEST(Verdicts, EachSignOfTroubleIsNamed) {
  const auto diagnosis = [](auto spoil) {
    Evidence evidence{.accounts = 5000,
                      .rounds = 200,
                      .visited = 1500,
                      .has_intervals = true,
                      .split_r_hat = 1.01,
                      .effective_size = 400,
                      .heaviest_share = 0.01};
    spoil(evidence);
    return diagnose({.method = Method::mhrw}, evidence);
  };
  EXPECT_EQ(diagnosis([](Evidence&) {}).verdict, Verdict::converged);
  expect_not_converged(diagnosis([](Evidence& evidence) { evidence.split_r_hat = 1.2; }), "walkers still disagree");
  expect_not_converged(diagnosis([](Evidence& evidence) { evidence.effective_size = 20; }),
                       "only 20 independent draws");
  expect_not_converged(diagnosis([](Evidence& evidence) { evidence.heaviest_share = 0.3; }), "30% of the weight");
}

}  // namespace
}  // namespace saunter::estimation_tests
