#include "results/estimates/estimate.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "lab/generators/generators.hpp"
#include "results/estimates/refresh.hpp"
#include "results/report/report.hpp"
#include "sampling/weights/estimators.hpp"
#include "sampling/weights/jackknife.hpp"
#include "tests/refusal.hpp"
#include "tests/results/stored_crawl.hpp"

namespace saunter {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Estimating : public testing::Test {
 protected:
  Estimating() {
    crawl.walk(*generate_graph("ba:1000", true), 100);
    refresh_findings(crawl.file);
  }

  EstimateRow first_row(const EstimateRequest& request) const {
    return estimate_from(crawl.file, request).rows.front();
  }
  std::string refusal(const std::string& expression) const {
    return refusal_of([&] { first_row({expression}); });
  }

  StoredCrawl crawl{{.method = Method::balanced, .random_seed = 1, .uniform_starts = true, .lists_carry_counts = true}};
};

TEST_F(Estimating, PublicTablesGiveTheSameValueAndInterval) {
  const Estimate ours = first_row({"followers"}).estimate;
  EXPECT_NEAR(crawl.number("SELECT sum(weight) FROM sample"), 1, 1e-9);
  EXPECT_NEAR(
      crawl.number(
          "SELECT max(abs(total - 1)) FROM (SELECT sum(weight) AS total FROM replicate_weights GROUP BY replicate)"),
      0, 1e-9);
  EXPECT_NEAR(crawl.number("SELECT sum(weight * followers) FROM sample"), ours.value, 1e-9);
  std::vector<double> means;
  for (const std::string& mean : crawl.rows("SELECT sum(r.weight * followers) FROM replicate_weights r JOIN sample "
                                            "USING (account_id) GROUP BY replicate")) {
    means.push_back(std::stod(mean));
  }
  EXPECT_NEAR(ours.value + interval_factor(means.size()) * std::sqrt(jackknife_variance(ours.value, means)), *ours.high,
              1e-9);
  EXPECT_EQ(crawl.number("SELECT high FROM estimates WHERE statistic = 'mean_followers'"), *ours.high);
}

TEST_F(Estimating, StandardSharesAndMediansAreThoseOfTheCommand) {
  const Estimate share = first_row({"followers >= 10"}).estimate;
  EXPECT_NEAR(crawl.number("SELECT low FROM estimates WHERE statistic = 'share_followers_at_least_10'"), *share.low,
              1e-5);
  EXPECT_EQ(crawl.number("SELECT value FROM estimates WHERE statistic = 'median_followers'"),
            first_row({.expression = "followers", .quantiles = {0.5}}).estimate.value);
  EXPECT_EQ(
      crawl.number("SELECT count(*) FROM estimates WHERE statistic GLOB '*verified' OR statistic GLOB '*description*'"),
      0);
}

TEST_F(Estimating, AShareThatNobodyHasIsNotCertain) {
  const Estimate nobody = first_row({"followers < 0"}).estimate;
  EXPECT_EQ(nobody.low, 0);
  EXPECT_GT(*nobody.high, 3 / crawl.number("SELECT count(*) FROM sample"));
  EXPECT_NEAR(crawl.number("SELECT high FROM estimates WHERE statistic = 'share_not_visitable'"), *nobody.high, 1e-12);
  EXPECT_NEAR(crawl.number("SELECT low FROM follower_ccdf WHERE at_least = 1"), 1 - *nobody.high, 1e-12);
  EXPECT_EQ(first_row({"1"}).estimate.low, 1);
  EXPECT_EQ(first_row({.expression = "2 * (followers > 5)", .by = "followers > 5"}).estimate.high, 0);
}

TEST(Census, IsExactAndSoAreLabelsOfEverybody) {
  StoredCrawl crawl{{.method = Method::balanced, .random_seed = 1, .uniform_starts = true, .lists_carry_counts = true}};
  crawl.walk(*generate_graph("ba:150", true), 2000);
  refresh_findings(crawl.file);
  const auto width = [&](const std::string& expression) {
    const Estimate found = estimate_from(crawl.file, {expression}).rows.front().estimate;
    return *found.high - *found.low;
  };
  EXPECT_EQ(width("followers"), 0);
  EXPECT_EQ(width("followers < 0"), 0);
  EXPECT_EQ(crawl.number("SELECT max(high - low) FROM estimates"), 0);
  EXPECT_THAT(html_report(crawl.file), HasSubstr("no sampling error"));

  import_labels(crawl.file, crawl.drawn_sheet({.count = 150}, "iif(place < 100, 0, NULL)"));
  EXPECT_GT(width("mine"), 0.03);
  import_labels(crawl.file, crawl.drawn_sheet({}, "0"));
  EXPECT_EQ(width("mine"), 0);
}

TEST_F(Estimating, NullsAreLeftOutAndCounted) {
  const EstimateRow row = first_row({"CASE WHEN followers > 5 THEN followers END"});
  EXPECT_EQ(row.nulls, crawl.number("SELECT count(*) FROM sample WHERE followers <= 5"));
  EXPECT_NEAR(row.estimate.value,
              crawl.number("SELECT sum(weight * followers) / sum(weight) FROM sample WHERE followers > 5"), 1e-9);
  EXPECT_EQ(first_row({.expression = "followers", .where = "followers > 5"}).estimate.value, row.estimate.value);
}

TEST_F(Estimating, GroupsMakeUpTheWhole) {
  const auto rows = estimate_from(crawl.file, {.expression = "followers", .by = "nullif(min(followers, 5), 4)"}).rows;
  std::vector<GroupValue> groups;
  double whole = 0;
  for (const EstimateRow& row : rows) {
    groups.push_back(row.group);
    whole += row.group_share->value * row.estimate.value;
  }
  EXPECT_THAT(groups, ElementsAre(GroupValue{}, GroupValue{3.0}, GroupValue{5.0}));
  EXPECT_NEAR(whole, first_row({"followers"}).estimate.value, 1e-9);
}

TEST_F(Estimating, SaysWhatIsWrongWithAnExpression) {
  EXPECT_THAT(refusal("folowers"), HasSubstr("The columns are account_id, handle, weight"));
  EXPECT_THAT(refusal("handle = \"ann\""), HasSubstr("single quotes"));
  EXPECT_THAT(refusal("handle = @ann"), HasSubstr("single quotes"));
  EXPECT_THAT(refusal("avg(followers)"), HasSubstr("saunter takes the weighted mean"));
  EXPECT_THAT(refusal("handle"), HasSubstr("--by"));
  EXPECT_THAT(refusal("'12'"), HasSubstr("CAST("));
  EXPECT_THAT(refusal("verified"), HasSubstr("null for every account"));
  EXPECT_THAT(refusal("created_at >= 2020"), HasSubstr("created_at holds text"));
  EXPECT_THAT(refusal("Verified NOT IN ('true')"), HasSubstr("Verified = 1"));
  EXPECT_EQ(refusal("description <> 'description = 1' AND length(description) > 5"), "(accepted)");
  EXPECT_THAT(refusal("1e999"), HasSubstr("infinite"));
  EXPECT_THAT(refusal("json(handle)"), HasSubstr("fails for some accounts"));
  for (const char* text : {"", "1, 2", "1) OR (2", "1); DELETE FROM weighted; --", "1 /*", "1 END; --", "SELECT 1"}) {
    EXPECT_THAT(refusal(text), HasSubstr("cannot use")) << text;
  }
  EXPECT_EQ(refusal("followers -- a comment"), "(accepted)");
}

TEST_F(Estimating, RefusesWhatSqlWouldSilentlyCoerceAndShowsHowToWriteIt) {
  for (const auto& [slip, fix] : std::vector<std::pair<const char*, const char*>>{
           {"substr(created_at,1,4) >= 2020", "CAST(substr(created_at,1,4) AS REAL)"},
           {"2020 = strftime('%Y', sample.\"created_at\")", "AS REAL)"},
           {"strftime('%Y', created_at) IN (2020, 2021)", "AS REAL)"},
           {"coalesce(substr(created_at, 1, 4), 0) BETWEEN 2020 AND 2021", "AS REAL)"},
           {"CASE lower(description) WHEN 1 THEN 1 ELSE 0 END", "AS REAL)"},
           {"created_at > 2020-01-01", "created_at >= '2020-06-01'"},
           {"date(created_at) >= '1/6/2020'", "like '2020-06-01'"},
           {"strftime('%m', created_at) = '1'", "like '01'"},
           {"created_at BETWEEN '2020' AND '2021'", "substr(created_at, 1, 4)"},
           {"'2020-06-01' = created_at", "substr(created_at, 1, 10)"},
           {"julianday(created_at) > julianday('2020')", "'2020-01-01'"},
           {"date('now') - created_at", "julianday"},
           {"followers + posts > '100'", "leave out the quotes"},
           {"min(followers, '100')", "leave out the quotes"},
           {"10 < followers < 100", "10 < followers AND followers < 100"},
           {"(10 < followers) < 100", "AND"},
           {"followers > 10 || posts > 5", "cannot use"},
           {"followers = following = posts", "AND following = posts"},
           {"followers = 0 OR 1", "IN (..., 1)"},
           {"description = 'a' OR 'b'", "IN (..., 'b')"},
           {"NOT description", "description <> ''"},
           {"iif(description, 1, 0)", "description <> ''"},
           {"description + 1", "CAST(description AS REAL)"},
           {"verified OR description = NULL", "IS NULL"},
           {"followers / following > 0.5", "1.0 * followers / following"},
           {"100 * (followers - 1) / (1 + following)", "1.0 * 100 *"},
           {"followers / iif(following, following, 0.5)", "1.0 *"},
       }) {
    EXPECT_THAT(refusal(slip), HasSubstr(fix)) << slip;
  }
  EXPECT_THAT(refusal_of([&] { first_row({.expression = "1", .where = "description"}); }), HasSubstr("<> ''"));
}

TEST_F(Estimating, AcceptsWhatSqlReadsAsItIsMeant) {
  crawl.db.exec("UPDATE account SET created_at = 1500000000 + key * 200000, posts = key, verified = key % 2");
  for (const char* text : {
           "created_at >= '2020'",
           "created_at > '2020-06-01' AND '2021-02' > created_at",
           "substr(created_at, 1, 4) = '2020'",
           "0 + strftime('%Y', created_at) >= 2020",
           "2026 - substr(created_at, 1, 4)",
           "CAST(strftime('%Y', created_at) AS INTEGER) NOT BETWEEN 2019 AND 2020",
           "julianday('now') - julianday(created_at) > 3.65e+2",
           "date(created_at) <= '2020-12-31'",
           "followers > '10'",
           "account_id = 7",
           "(followers > 5) = (following > 5)",
           "followers > 5 = verified",
           "1.0 * followers / following",
           "CAST(followers / 10 AS INTEGER)",
           "-followers / 2.",
           "followers % 2 = 0",
           "description IS NOT NULL AND description NOT LIKE '%select!%' ESCAPE '!'",
           "posts NOT NULL",
           "CASE WHEN verified IS TRUE THEN 1 WHEN [posts] IN (1, 2) THEN .5 ELSE 0 END /* 1 / 2 */",
           "lower(description) COLLATE NOCASE = 'it''s'",
           "(followers, following) = (3, 3)",
           "max(followers, 5)",
       }) {
    EXPECT_EQ(refusal(text), "(accepted)") << text;
  }
  EXPECT_EQ(first_row({.expression = "1", .by = "followers / 10"}).group, GroupValue{0.0});
}

TEST_F(Estimating, RefusesToReadTablesThatAreOnlyPartlyKnown) {
  for (const char* text : {"(SELECT count(*) FROM edges WHERE target_id = account_id)",
                           "followers > (select avg(followers) from accounts)",
                           "EXISTS (SELECT 1 FROM visits v WHERE v.account_id = sample.account_id)",
                           "(account_id, account_id) IN subgraph_edges"}) {
    EXPECT_THAT(refusal(text), HasSubstr("followers and following are the whole counts")) << text;
  }
}

TEST_F(Estimating, SaysWhenTheWalkHasGoneOn) {
  crawl.db.exec("INSERT INTO visit_block VALUES (808, '[1,1,1,1,1,1,1,1]', '[]')");
  EXPECT_THAT(estimate_from(crawl.file, {"followers"}).notes.back(), HasSubstr("808 of the 816 visits"));
  EXPECT_THAT(text_report(crawl.file), HasSubstr("`saunter refresh`"));
}

TEST(EmptyCrawl, HasFindingsAndAReportButNoEstimate) {
  const StoredCrawl crawl;
  EXPECT_THAT(html_report(crawl.file), HasSubstr("no estimates yet"));
  EXPECT_FALSE(refresh_findings(crawl.file).mean_followers);
  EXPECT_THAT(text_report(crawl.file), HasSubstr("no estimates yet"));
  EXPECT_THAT(refusal_of([&] { estimate_from(crawl.file, {"followers"}); }), HasSubstr("hardly begun"));
}

TEST(EstimateCells, ShowTheDigitsThatTheIntervalSupports) {
  EXPECT_THAT(estimate_cells({15.3312, 14.9001, 15.7623, 1234.5, Verdict::converged}, false),
              ElementsAre("15.3", "14.9 to 15.8", "1,235", "converged"));
  EXPECT_THAT(estimate_cells({0.012, -0.004, 0.028}, true), ElementsAre("1.2%", "0.0% to 2.8%", "", "not converged"));
  EXPECT_THAT(estimate_cells({37'700.4}, false), ElementsAre("37,700", "none", "", "not converged"));
}

}  // namespace
}  // namespace saunter
