#include "sampling/weights/estimators.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "sampling/diagnostics/precision.hpp"
#include "sampling/weights/jackknife.hpp"

namespace saunter::estimation_tests {
namespace {

constexpr CrawlQuality sound_crawl{Verdict::converged};

// Each value is a part of its own, so the jackknife must give the textbook's standard error.
template <class Estimator>
Estimator one_part_each(const std::vector<double>& values) {
  Estimator estimator{values.size()};
  for (std::size_t index = 0; index < values.size(); ++index) {
    std::vector<float> replicates(values.size(), 1);
    replicates[index] = 0;
    estimator.add(values[index], {1, replicates});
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
  estimator.add(3, {1, std::vector<float>{0, 1}});
  EXPECT_EQ(estimator.result(Verdict::converged).value, 3);
  EXPECT_FALSE(estimator.result(Verdict::converged).low);
}

// So many of 1,000 accounts say yes. They are dealt to 10 parts in turn.
MeanEstimator answers_with(int yes) {
  MeanEstimator estimator{10};
  for (int account = 0; account < 1000; ++account) {
    std::vector<float> replicates(10, 1);
    replicates[static_cast<std::size_t>(account % 10)] = 0;
    estimator.add(account < yes ? 1 : 0, {1, replicates});
  }
  return estimator;
}

TEST(Share, OfNobodyOrEverybodyHasTheBinomialBound) {
  const double bound = 1 - std::pow(0.025, 1 / (1000 * std::pow(1.959964 / 2.262157, 2)));
  const Estimate nobody = answers_with(0).share(sound_crawl);
  EXPECT_EQ(nobody.low, 0);
  EXPECT_NEAR(*nobody.high, bound, 1e-8);
  const Estimate everybody = answers_with(1000).share(sound_crawl);
  EXPECT_NEAR(*everybody.low, 1 - bound, 1e-8);
  EXPECT_EQ(everybody.high, 1);
}

TEST(Share, StaysWithinItsRangeAndIsStudentsWhereBothAnswersAreCommon) {
  EXPECT_LT(*answers_with(1).result(sound_crawl).low, 0);
  for (int yes = 1; yes < 1000; ++yes) {
    const Estimate share = answers_with(yes).share(sound_crawl);
    EXPECT_TRUE(0 < *share.low && *share.low <= share.value && share.value <= *share.high && *share.high < 1) << yes;
  }
  EXPECT_EQ(answers_with(305).share(sound_crawl).high, answers_with(305).result(sound_crawl).high);
}

// With Student's interval alone, the first of these is covered in under two runs of three.
TEST(Share, ThatIsRareIsCovered) {
  constexpr int runs = 1000;
  Rng rng{1};
  for (const double truth : {0.001, 0.003, 0.01, 0.02}) {
    int covered = 0;
    for (int run = 0; run < runs; ++run) {
      MeanEstimator estimator{10};
      for (std::size_t part = 0; part < 10; ++part) {
        std::vector<float> replicates(10, 1);
        replicates[part] = 0;
        for (int account = 0; account < 100; ++account) estimator.add(rng.unit() < truth ? 1 : 0, {1, replicates});
      }
      const Estimate share = estimator.share(sound_crawl);
      covered += *share.low <= truth && truth <= *share.high ? 1 : 0;
    }
    EXPECT_GE(covered, 930) << truth;
  }
}

TEST(Share, InACensusIsExact) {
  for (const int yes : {0, 3, 1000}) {
    const Estimate share = answers_with(yes).share({Verdict::converged, true});
    EXPECT_NEAR(share.value, yes / 1000.0, 1e-12);
    EXPECT_EQ(share.low, share.value);
    EXPECT_EQ(share.high, share.value);
  }
}

TEST(Quantile, AtTheLargestValueIsNotCertain) {
  const Estimate top = one_part_each<QuantileEstimator>(one_to(100)).result(0.995, sound_crawl);
  EXPECT_EQ(top.value, 100);
  EXPECT_LT(*top.low, 100);
  EXPECT_EQ(top.verdict, Verdict::not_converged);

  std::vector<double> answers(100, 1);
  std::fill_n(answers.begin(), 48, 0);
  const Estimate median = one_part_each<QuantileEstimator>(answers).result(0.5, sound_crawl);
  EXPECT_EQ(median.low, 0);
  EXPECT_EQ(median.high, 1);
}

TEST(Quantile, ReadsTheSharesIntervalThroughTheDistribution) {
  const Estimate median = one_part_each<QuantileEstimator>(one_to(100)).result(0.5, sound_crawl);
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
  const Estimate share = one_part_each<QuantileEstimator>(values).share_between(2, 4, sound_crawl);
  const Estimate mean = one_part_each<MeanEstimator>(inside).share(sound_crawl);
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
