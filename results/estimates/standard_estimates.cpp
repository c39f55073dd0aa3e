#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "results/estimates/refresh.hpp"
#include "results/render/budget_text.hpp"
#include "sampling/weights/estimators.hpp"
#include "storage/findings/crawl_facts.hpp"

namespace saunter {
namespace {

constexpr double no_ceiling = std::numeric_limits<double>::infinity();

struct CountTally {
  explicit CountTally(std::size_t replicates) : mean(replicates), distribution(replicates) {}

  void add(double count, const RowWeight& weight) {
    mean.add(count, weight);
    distribution.add(count, weight);
    largest = std::max(largest, static_cast<std::int64_t>(count));
  }
  Estimate share_from(std::int64_t least, CrawlQuality crawl) const {
    return distribution.share_between(static_cast<double>(least), no_ceiling, crawl);
  }

  MeanEstimator mean;
  QuantileEstimator distribution;
  std::int64_t largest = 0;
};

// The shares of a variable with few values. One with many is free text, and is given up.
class CategoryTally {
 public:
  CategoryTally(std::string prefix, std::size_t least_accounts, std::size_t replicates)
      : prefix_(std::move(prefix)), least_accounts_(least_accounts), shares_(replicates) {}

  void add(std::string_view value, const RowWeight& weight) {
    if (categories_.size() > most_categories) return;
    auto found = categories_.find(value);
    if (found == categories_.end()) found = categories_.emplace(value, Category{categories_.size()}).first;
    ++found->second.accounts;
    shares_.add(static_cast<double>(found->second.number), weight);
  }

  void append_to(std::vector<NamedEstimate>& estimates, CrawlQuality crawl) const {
    if (categories_.size() > most_categories) return;
    for (const auto& [value, category] : categories_) {
      if (category.accounts < least_accounts_ || value.size() > longest_category) continue;
      const auto number = static_cast<double>(category.number);
      estimates.push_back({prefix_ + value, shares_.share_between(number, number + 1, crawl)});
    }
  }

 private:
  static constexpr std::size_t most_categories = 100;
  static constexpr std::size_t longest_category = 40;

  struct Category {
    std::size_t number = 0;
    std::size_t accounts = 0;
  };

  std::string prefix_;
  std::size_t least_accounts_;
  std::map<std::string, Category, std::less<>> categories_;
  QuantileEstimator shares_;
};

std::string year_of(WallTime time) {
  return std::to_string(
      static_cast<int>(std::chrono::year_month_day{std::chrono::floor<std::chrono::days>(time)}.year()));
}

}  // namespace

void add_standard_estimates(const CrawlReader& crawl, Findings& findings) {
  const Sample& sample = findings.sample;
  const std::size_t replicates = sample.rows.replicates;
  CountTally followers{replicates};
  CountTally following{replicates};
  CountTally posts{replicates};
  MeanEstimator verified{replicates};
  MeanEstimator is_protected{replicates};
  MeanEstimator is_closed{replicates};
  CategoryTally years{"share_created_in_", 1, replicates};
  std::vector<CategoryTally> fields;
  // A value that few accounts share would point at them.
  constexpr std::size_t least_accounts = 10;
  fields.reserve(crawl.record.fields.size());
  for (const std::string& field : crawl.record.fields)
    fields.emplace_back("share_" + field + "=", least_accounts, replicates);

  each_weighted_profile(crawl, sample.rows, [&](const StatedProfile& profile, const RowWeight& weight) {
    followers.add(profile.followers, weight);
    following.add(profile.following, weight);
    is_closed.add(profile.is_closed ? 1 : 0, weight);
    if (profile.created_at) years.add(year_of(*profile.created_at), weight);
    if (profile.posts) posts.add(*profile.posts, weight);
    if (profile.verified) verified.add(*profile.verified, weight);
    if (profile.is_protected) is_protected.add(*profile.is_protected, weight);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (profile.fields[i]) fields[i].add(*profile.fields[i], weight);
    }
  });

  const CrawlQuality quality = quality_of(sample);
  Diagnosis& diagnosis = findings.sample.diagnosis;
  if (diagnosis.verdict == Verdict::converged) {
    diagnosis.growth = growth_to_settle(followers.mean.result(quality));
    if (diagnosis.growth > 0) diagnosis.advice.emplace_back("Mean followers has not settled yet.");
  }
  if (diagnosis.growth > 0) diagnosis.advice.push_back(advice_on_budget(crawl, diagnosis.growth));

  auto& rows = findings.estimates;
  const auto add_counts = [&](const std::string& name, const CountTally& tally) {
    rows.push_back({"mean_" + name, tally.mean.result(quality)});
    rows.push_back({"median_" + name, tally.distribution.result(0.5, quality)});
  };
  const auto add_distribution = [&](std::string_view name, const CountTally& tally) {
    for (std::int64_t least = 1; least <= tally.largest; least *= 10) {
      rows.push_back({fmt::format("share_{}_at_least_{}", name, least), tally.share_from(least, quality)});
    }
  };
  add_counts("followers", followers);
  add_counts("following", following);
  add_counts("posts", posts);
  if (sample.reciprocity) rows.push_back({"reciprocity", *sample.reciprocity});
  if (sample.population_size) rows.push_back({"population_size", *sample.population_size});
  if (sample.share_out_of_reach) rows.push_back({"share_out_of_reach", *sample.share_out_of_reach});
  rows.push_back({"share_verified", verified.share(quality)});
  rows.push_back({"share_protected", is_protected.share(quality)});
  rows.push_back({"share_not_visitable", is_closed.share(quality)});
  const auto top_percent = [](std::span<const WeightedValue> sorted) { return top_share(sorted, 0.01); };
  rows.push_back({"top_1_percent_follower_share", followers.distribution.concentration(top_percent, quality)});
  rows.push_back({"gini_followers", followers.distribution.concentration(gini, quality)});
  add_distribution("followers", followers);
  add_distribution("following", following);
  add_distribution("posts", posts);
  years.append_to(rows, quality);
  for (const CategoryTally& field : fields) field.append_to(rows, quality);
  std::erase_if(rows, [](const NamedEstimate& row) { return !std::isfinite(row.estimate.value); });

  for (std::int64_t least = 1; least <= followers.largest;
       least += std::clamp<std::int64_t>(followers.largest - least, 1, 1 + least / 6)) {
    findings.follower_ccdf.push_back({least, followers.share_from(least, quality)});
  }
}

}  // namespace saunter
