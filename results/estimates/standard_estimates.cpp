#include "results/estimates/standard_estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "sampling/weights/estimators.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

constexpr double no_ceiling = std::numeric_limits<double>::infinity();

struct CountTally {
  explicit CountTally(std::size_t replicates) : mean(replicates), distribution(replicates) {}

  void add(double count, const RowWeight& weight) {
    mean.add(count, weight);
    distribution.add(count, weight);
    largest = std::max(largest, count);
  }

  MeanEstimator mean;
  QuantileEstimator distribution;
  double largest = 0;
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

class StandardTally {
 public:
  StandardTally(const CrawlRecord& record, std::size_t replicates)
      : followers_(replicates),
        following_(replicates),
        posts_(replicates),
        verified_(replicates),
        protected_(replicates),
        unvisitable_(replicates),
        years_("share_created_in_", 1, replicates) {
    // A value that few accounts share would point at them.
    constexpr std::size_t least_accounts = 10;
    for (const std::string& field : record.fields)
      fields_.emplace_back("share_" + field + "=", least_accounts, replicates);
  }

  static std::string query(const CrawlRecord& record) {
    std::string fields;
    for (std::size_t i = 0; i < record.fields.size(); ++i) fields += ", " + field_sql(i);
    return fmt::format(
        "SELECT key, followers, following, {} <> 0, created_at, posts, verified, protected{} "
        "FROM account a ORDER BY key",
        state_number_sql(record), fields);
  }

  void add(const Sql& row, const RowWeight& weight) {
    followers_.add(row.whole<double>(1), weight);
    following_.add(row.whole<double>(2), weight);
    unvisitable_.add(row.whole<double>(3), weight);
    if (!row.is_null(4)) {
      const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(unix_time(row.whole(4)))};
      years_.add(std::to_string(static_cast<int>(date.year())), weight);
    }
    if (!row.is_null(5)) posts_.add(row.whole<double>(5), weight);
    if (!row.is_null(6)) verified_.add(row.whole<double>(6), weight);
    if (!row.is_null(7)) protected_.add(row.whole<double>(7), weight);
    int column = 8;
    for (CategoryTally& field : fields_) {
      if (!row.is_null(column)) field.add(row.text(column), weight);
      ++column;
    }
  }

  StandardEstimates result(const Sample& sample) const {
    const CrawlQuality crawl{sample.diagnosis.verdict,
                             is_whole_population(std::ssize(sample.rows.accounts), sample.population_size)};
    StandardEstimates found;
    auto& rows = found.estimates;
    const auto add_counts = [&](const std::string& name, const CountTally& tally) {
      rows.push_back({"mean_" + name, tally.mean.result(crawl)});
      rows.push_back({"median_" + name, tally.distribution.result(0.5, crawl)});
    };
    add_counts("followers", followers_);
    add_counts("following", following_);
    add_counts("posts", posts_);
    if (sample.reciprocity) rows.push_back({"reciprocity", *sample.reciprocity});
    if (sample.population_size) rows.push_back({"population_size", *sample.population_size});
    rows.push_back({"share_verified", verified_.share(crawl)});
    rows.push_back({"share_protected", protected_.share(crawl)});
    rows.push_back({"share_not_visitable", unvisitable_.share(crawl)});
    for (std::int64_t least = 1; static_cast<double>(least) <= followers_.largest; least *= 10) {
      rows.push_back({fmt::format("share_followers_at_least_{}", least), share_with_followers(least, crawl)});
    }
    years_.append_to(rows, crawl);
    for (const CategoryTally& field : fields_) field.append_to(rows, crawl);
    std::erase_if(rows, [](const NamedEstimate& row) { return !std::isfinite(row.estimate.value); });

    for (std::int64_t least = 1; static_cast<double>(least) <= followers_.largest; least += 1 + least / 6) {
      const Estimate share = share_with_followers(least, crawl);
      if (std::isfinite(share.value)) found.follower_ccdf.push_back({least, share});
    }
    return found;
  }

 private:
  Estimate share_with_followers(std::int64_t least, CrawlQuality crawl) const {
    return followers_.distribution.share_between(static_cast<double>(least), no_ceiling, crawl);
  }

  CountTally followers_;
  CountTally following_;
  CountTally posts_;
  MeanEstimator verified_;
  MeanEstimator protected_;
  MeanEstimator unvisitable_;
  CategoryTally years_;
  std::vector<CategoryTally> fields_;
};

}  // namespace

StandardEstimates standard_estimates(const SQLite::Database& db, const CrawlRecord& record, const Sample& sample) {
  StandardTally tally{record, sample.rows.replicates};
  std::size_t next = 0;
  Sql{db, StandardTally::query(record)}.each_row([&](const Sql& row) {
    if (next == sample.rows.accounts.size() || row.whole<AccountKey>(0) != sample.rows.accounts[next]) return;
    tally.add(row, sample.rows[next]);
    ++next;
  });
  return tally.result(sample);
}

}  // namespace saunter
