#include "sampling/estimators.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "sampling/precision.hpp"

namespace saunter::estimation_tests {
namespace {

// Each value is a part of its own, so the jackknife must give the textbook's standard error.
template <class Estimator>
Estimator one_part_each(const std::vector<double>& values) {
  Estimator estimator{values.size()};
  for (std::size_t index = 0; index < values.size(); ++index) {
    std::vector<float> replicates(values.size(), 1);
    replicates[index] = 0;
    estimator.add(values[index], 1, replicates);
  }
  return estimator;
}

std::vector<double> one_to(int last, double offset = 0) {
  std::vector<double> values;
  for (int value = 1; value <= last; ++value) values.push_back(value + offset);
  return values;
}

TEST(Mean, HasStudentsInterval) {
  const Estimate mean = one_part_each<MeanEstimator>(one_to(16)).result(Verdict::converged);
  const double half_width = 2.131450 * std::sqrt(16.0 * 17 / 12 / 16);
  EXPECT_DOUBLE_EQ(mean.value, 8.5);
  EXPECT_NEAR(*mean.low, 8.5 - half_width, 1e-5);
  EXPECT_NEAR(*mean.high, 8.5 + half_width, 1e-5);
  EXPECT_NEAR(mean.ess, 15, 1e-9);
  EXPECT_EQ(mean.verdict, Verdict::converged);
}

TEST(Mean, OfLargeCloseValuesKeepsItsDigits) {
  const Estimate mean = one_part_each<MeanEstimator>(one_to(16, 1e12)).result(Verdict::converged);
  EXPECT_NEAR(mean.ess, 15, 1e-6);
}

TEST(Mean, OfAFewAccountsIsNotConverged) {
  const auto few = one_part_each<MeanEstimator>(one_to(4));
  EXPECT_EQ(few.result(Verdict::converged).verdict, Verdict::not_converged);
  EXPECT_EQ(few.result(Verdict::approximate).verdict, Verdict::approximate);
}

TEST(Mean, HasNoIntervalWhereAReplicateIsEmpty) {
  MeanEstimator estimator{2};
  EXPECT_TRUE(std::isnan(estimator.result(Verdict::converged).value));
  estimator.add(3, 1, std::vector<float>{0, 1});
  EXPECT_EQ(estimator.result(Verdict::converged).value, 3);
  EXPECT_FALSE(estimator.result(Verdict::converged).low);
}

TEST(Quantile, ReadsTheSharesIntervalThroughTheDistribution) {
  const Estimate median = one_part_each<QuantileEstimator>(one_to(100)).result(0.5, Verdict::converged);
  // The share's interval is 0.5 ± 1.984 * sqrt(0.25 / 99).
  EXPECT_EQ(median.value, 50);
  EXPECT_EQ(median.low, 41);
  EXPECT_EQ(median.high, 60);
}

TEST(Quantile, ShareOfARangeIsTheMeanOfItsIndicator) {
  std::vector<double> values;
  std::vector<double> inside;
  for (int index = 0; index < 40; ++index) {
    values.push_back(index % 7);
    inside.push_back(index % 7 == 2 || index % 7 == 3 ? 1 : 0);
  }
  const Estimate share = one_part_each<QuantileEstimator>(values).share_between(2, 4, Verdict::converged);
  const Estimate mean = one_part_each<MeanEstimator>(inside).result(Verdict::converged);
  EXPECT_NEAR(share.value, mean.value, 1e-12);
  EXPECT_NEAR(*share.high, *mean.high, 1e-12);
  EXPECT_NEAR(share.ess, mean.ess, 1e-9);
}

TEST(Precision, IsReachedOnlyAtTwoConvergedReviewsInARow) {
  const Estimate narrow{100, 96, 104, 500, Verdict::converged};
  const Estimate wide{100, 90, 110, 80, Verdict::converged};
  const Estimate doubtful{100, 99, 101, 500, Verdict::not_converged};
  EXPECT_TRUE(precision_reached(0.05, narrow, narrow));
  EXPECT_FALSE(precision_reached(0.05, narrow, std::nullopt));
  EXPECT_FALSE(precision_reached(0.05, narrow, wide));
  EXPECT_FALSE(precision_reached(0.05, wide, narrow));
  EXPECT_FALSE(precision_reached(0.05, doubtful, narrow));
}

TEST(Precision, IsForecastByTheSquareRootOfSpending) {
  const Estimate pilot{100, 80, 120};
  EXPECT_DOUBLE_EQ(*forecast_precision(pilot, 10, 16).precision, 0.05);
  EXPECT_FALSE(forecast_precision(pilot, 10, 16).too_small_for_verdict);
  EXPECT_TRUE(forecast_precision(pilot, 10, 2).too_small_for_verdict);
  EXPECT_FALSE(forecast_precision({.value = 100}, 10, 16).precision);
}

}  // namespace
}  // namespace saunter::estimation_tests
