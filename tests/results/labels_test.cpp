#include "results/labels/labels.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "lab/generators/generators.hpp"
#include "results/estimates/estimate.hpp"
#include "results/estimates/refresh.hpp"
#include "results/labels/label_values.hpp"
#include "sampling/weights/estimators.hpp"
#include "sampling/weights/jackknife.hpp"
#include "tests/refusal.hpp"
#include "tests/results/stored_crawl.hpp"

namespace saunter {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<LabelValue> column_of(const std::vector<std::string>& texts, bool commas_separate_cells = true) {
  std::vector<LabelCell> cells;
  cells.reserve(texts.size());
  for (const std::string& text : texts) cells.push_back({text, cells.size() + 1});
  return read_label_values({.name = "sheet", .commas_separate_cells = commas_separate_cells}, "age", cells);
}

TEST(LabelValues, AreReadAsPeopleTypeThem) {
  using V = LabelValue;
  EXPECT_THAT(column_of({"Yes", "no", "TRUE", "0", "NA"}), ElementsAre(V{1.0}, V{0.0}, V{1.0}, V{0.0}, V{}));
  EXPECT_THAT(column_of({"0,5", "1,250", "-2"}, false), ElementsAre(V{0.5}, V{1.25}, V{-2.0}));
  EXPECT_THAT(column_of({"1,005.75", "1.250.000", "1\u00A0005,5"}), ElementsAre(V{1005.75}, V{1.25e6}, V{1005.5}));
  EXPECT_THAT(column_of({"1.2.3", "1.250.5"}), ElementsAre(V{"1.2.3"}, V{"1.250.5"}));
  EXPECT_THAT(column_of({"1.250"}), ElementsAre(V{1.25}));
  EXPECT_THAT(column_of({"Bot", "bot", "no", "news"}), ElementsAre(V{"Bot"}, V{"Bot"}, V{"no"}, V{"news"}));
}

TEST(LabelValues, ThatAreAmbiguousAreRefusedWithTheirLine) {
  EXPECT_THAT(refusal_of([] { column_of({"3", "1,250"}); }), HasSubstr("sheet:2: age is \"1,250\""));
  EXPECT_THAT(refusal_of([] { column_of({"1.250", "0,5"}, false); }), HasSubstr("sheet:1"));
  EXPECT_THAT(refusal_of([] { column_of({"34", "young", "51", "old"}); }),
              testing::ContainsRegex("sheet:2: .*\nsheet:4: .*\n.*--text age"));
}

Plan balanced_plan(std::uint64_t seed) {
  return {.method = Method::balanced, .random_seed = seed, .uniform_starts = true, .lists_carry_counts = true};
}

class Labelling : public testing::Test {
 protected:
  Labelling() {
    crawl.walk(*generate_graph("ba:1000", true), 100);
    refresh_findings(crawl.file);
  }

  Estimate estimate(const std::string& expression) const {
    return estimate_from(crawl.file, {expression}).rows.front().estimate;
  }
  std::string refusal(const LabelSheet& sheet) const {
    return refusal_of([&] { import_labels(crawl.file, sheet); });
  }

  StoredCrawl crawl{balanced_plan(1)};
};

TEST_F(Labelling, TheWholeSampleGivesTheCrawlsOwnInterval) {
  import_labels(crawl.file, crawl.drawn_sheet({.count = 5000}, "followers"));
  EXPECT_NEAR(estimate("mine").value, estimate("followers").value, 1e-9);
  EXPECT_NEAR(*estimate("mine").high, *estimate("followers").high, 1e-6);
}

TEST_F(Labelling, LabelsKeepTheirWeightsWhenTheWalkIsWeighedAgain) {
  import_labels(crawl.file, crawl.drawn_sheet({.count = 100}, "followers"));
  const Estimate before = estimate("mine");
  EXPECT_NEAR(crawl.number("SELECT sum(weight * mine) FROM labels"), before.value, 1e-9);
  crawl.db.exec("UPDATE weighted SET weight = weight * account");
  EXPECT_EQ(estimate("mine").high, before.high);
}

TEST_F(Labelling, ADrawIsRepeatedUnlessItIsReplaced) {
  import_labels(crawl.file, crawl.drawn_sheet({.count = 20}, "'kept'"));
  const auto first = crawl.rows("SELECT account FROM drawn");
  EXPECT_EQ(crawl.drawn_sheet({}, "1").lines.size(), 20);
  EXPECT_THAT(refusal_of([&] { crawl.drawn_sheet({.count = 40}, "1"); }), HasSubstr("--replace"));
  crawl.drawn_sheet({.count = 40, .replace = true}, "1");
  EXPECT_THAT(crawl.rows("SELECT account FROM drawn"), testing::IsSupersetOf(first));
  EXPECT_THAT(crawl.bytes_of("sheet.csv"), HasSubstr("\"kept\""));
  EXPECT_EQ(crawl.number("SELECT count(*) FROM labels"), 0);
}

TEST_F(Labelling, ASmallerDrawLosesNoLabel) {
  import_labels(crawl.file, crawl.drawn_sheet({.count = 40}, "'note' || place"));
  EXPECT_THAT(refusal_of([&] { crawl.drawn_sheet({.count = 10, .replace = true}, "1"); }), HasSubstr("30 labelled"));
  crawl.drawn_sheet({.count = 10, .replace = true, .earlier_sheet = crawl.folder / "earlier.csv"}, "1");
  for (int place = 0; place < 40; ++place) {
    EXPECT_THAT(crawl.bytes_of("earlier.csv"), HasSubstr("\"note" + std::to_string(place) + "\""));
  }
}

TEST_F(Labelling, BlanksThatCouldBeAnswersAreRefusedUntilExplained) {
  for (const char* ticks : {"iif(place % 5 = 0, 'yes', NULL)", "iif(place < 20, 1, NULL)", "iif(place = 7, 'x', NULL)",
                            "iif(place % 5 = 0, 'no', NULL)", "iif(place % 3 = 0, 1 + place % 2, NULL)",
                            "iif(place % 3 = 0, iif(place % 2, 'bot', 'news'), NULL)"}) {
    EXPECT_THAT(refusal(crawl.drawn_sheet({.count = 100}, ticks)), HasSubstr("--blank mine=no")) << ticks;
  }
  for (const char* plain : {"iif(place < 20, 'no', NULL)", "iif(place < 60 AND place % 9, place % 2, NULL)",
                            "iif(place % 30 = 0, 'see page ' || place, NULL)"}) {
    LabelSheet sheet = crawl.drawn_sheet({}, plain);
    sheet.replace = true;
    EXPECT_EQ(refusal(sheet), "(accepted)") << plain;
  }
  LabelSheet sheet = crawl.drawn_sheet({}, "iif(place % 5 = 0, 'x', NULL)");
  sheet.replace = true;
  sheet.blanks["mine"] = "no";
  import_labels(crawl.file, sheet);
  EXPECT_THAT(crawl.rows("SELECT count(mine), sum(mine) FROM labels"), ElementsAre("100|20"));
  sheet = crawl.drawn_sheet({}, "iif(place % 5 = 0, 'yes', NULL)");
  sheet.blanks["mine"] = "NA";
  EXPECT_EQ(import_labels(crawl.file, sheet).front().labelled, 100);
}

TEST_F(Labelling, ImportsAddUpAndBlanksEraseNothing) {
  import_labels(crawl.file, crawl.drawn_sheet({.count = 20}, "iif(place < 10, place % 2, NULL)"));
  EXPECT_EQ(import_labels(crawl.file, crawl.drawn_sheet({}, "iif(place >= 15, 0, NULL)")).front().labelled, 15);
  EXPECT_THAT(refusal(crawl.drawn_sheet({}, "iif(place = 12, 'bot', NULL)")), HasSubstr("mix numbers and text"));
  EXPECT_EQ(crawl.number("SELECT count(*) FROM labels"), 15);
  EXPECT_THAT(refusal_of([&] { estimate("mine = 'yes'"); }), HasSubstr("mine = 1"));
}

TEST_F(Labelling, RowsMustNameDrawnAccounts) {
  LabelSheet sheet = crawl.drawn_sheet({.count = 20}, "place");
  const LabelSheet clean = sheet;
  const auto ids = clean.ids.cells(), handles = clean.handles.cells();
  const std::vector<std::string> three{"3"};
  sheet.add_row(30, "1.25E+18", handles[3], three);
  EXPECT_EQ(refusal(sheet), "(accepted)");
  sheet.add_row(31, "1.25E+18", "", three);
  sheet.add_row(32, "stranger", "", three);
  sheet.add_row(33, ids[2], handles[1], three);
  sheet.add_row(34, ids[2], "", three);
  EXPECT_THAT(refusal(sheet), testing::MatchesRegex("sheet.csv:31: .*a spreadsheet has rounded.*\n"
                                                    "sheet.csv:32: \"stranger\" is not in this database's draw.*\n"
                                                    "sheet.csv:33: .*different accounts.*\n"
                                                    "sheet.csv:34: an earlier row gives this account another mine"));
  sheet.headings = {"verified"};
  EXPECT_THAT(refusal(sheet), HasSubstr("rename yours"));
}

TEST_F(Labelling, ForgettingLeavesNoTraceInAnyFile) {
  const LabelSheet sheet = crawl.drawn_sheet({.count = 200}, "'note' || key || '.'");
  import_labels(crawl.file, sheet);
  const std::string key = crawl.rows("SELECT account FROM drawn JOIN list USING (account) LIMIT 1").front();
  EXPECT_THAT(crawl.bytes_of("crawl.db") + crawl.bytes_of("crawl.db-wal"), HasSubstr("about" + key + "."));

  const std::vector<Person> accounts{{{{true, "handle" + key + "."}}}, {{{false, "never-seen"}}}};
  const Identified done = forget_accounts(crawl.file, accounts).found;
  EXPECT_EQ(done.by_id.at("id" + key + ".").handle, "handle" + key + ".");
  EXPECT_FALSE(done.by_id.at("never-seen").key);
  const std::string bytes = crawl.bytes_of("crawl.db") + crawl.bytes_of("crawl.db-wal");
  for (const std::string kind : {"id", "handle", "about", "note"})
    EXPECT_EQ(bytes.find(kind + key + "."), std::string::npos) << kind;
  EXPECT_EQ(bytes.find("never-seen"), std::string::npos);
  EXPECT_NEAR(crawl.number("SELECT sum(weight) FROM sample"), 1, 1e-9);

  forget_accounts(crawl.file, std::span{accounts}.last(1));
  EXPECT_THAT(crawl.rows("SELECT count(*), max(key), count(mark) FROM account"), ElementsAre("1001|1000|2"));
  EXPECT_EQ(import_labels(crawl.file, sheet).front().labelled, 199);
  EXPECT_THAT(forget_accounts(crawl.file, accounts).found.unknown.text(), HasSubstr("give the id"));
}

// A long walk on a small graph is the hard case: all walkers see the same accounts, so the crawl's own replicates say
// nothing of the draw's error.
class DrawnIntervals : public testing::TestWithParam<std::int64_t> {};

TEST_P(DrawnIntervals, CoverTheTruthWithoutWaste) {
  constexpr int runs = 100;
  const Graph graph = *generate_graph("ba:500", true);
  double truth = 0;
  for (std::size_t key = 0; key < graph.size(); ++key)
    truth += graph.stated(key_at(key), Direction::followers) > 4 ? 1.0 / 500 : 0;
  int covered = 0;
  double squared_error = 0;
  double variance = 0;
  for (int run = 0; run < runs; ++run) {
    StoredCrawl crawl{balanced_plan(static_cast<std::uint64_t>(run))};
    crawl.walk(graph, GetParam());
    refresh_findings(crawl.file);
    import_labels(crawl.file, crawl.drawn_sheet({.count = 120}, "iif(place < 80, followers > 4, NULL)"));
    const Estimate found = estimate_from(crawl.file, {"mine"}).rows.front().estimate;
    const auto replicates = static_cast<std::size_t>(crawl.number("SELECT count(*) FROM replicate"));
    covered += *found.low <= truth && truth <= *found.high ? 1 : 0;
    squared_error += std::pow(found.value - truth, 2);
    variance += std::pow((*found.high - found.value) / interval_factor(replicates), 2);
  }
  RecordProperty("covered", covered);
  RecordProperty("width_ratio", std::to_string(std::sqrt(variance / squared_error)));
  EXPECT_GE(covered, 89);
  EXPECT_NEAR(std::sqrt(variance / squared_error), 1, 0.3);
}

INSTANTIATE_TEST_SUITE_P(Steps, DrawnIntervals, testing::Values(10, 150));

}  // namespace
}  // namespace saunter
