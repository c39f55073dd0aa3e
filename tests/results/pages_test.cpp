#include <gmock/gmock.h>

#include <limits>

#include "results/render/csv.hpp"
#include "results/render/document.hpp"
#include "results/render/markup.hpp"
#include "results/render/plot.hpp"

namespace saunter {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> tick_labels(const Axis& axis, const std::vector<double>& values) {
  const PlotScale scale{axis, values, true};
  std::vector<std::string> labels;
  for (const Tick& tick : scale.ticks()) labels.push_back(tick.label);
  return labels;
}

TEST(PlotScale, PutsTicksAtRoundNumbers) {
  EXPECT_THAT(tick_labels({}, {3, 4700}), ElementsAre("0", "1,000", "2,000", "3,000", "4,000", "5,000"));
  EXPECT_THAT(tick_labels({}, {0.1, 0.3}), ElementsAre("0.10", "0.15", "0.20", "0.25", "0.30"));
  EXPECT_THAT(tick_labels({.percent = true}, {0, 0.4}), ElementsAre("0%", "10%", "20%", "30%", "40%"));
  EXPECT_THAT(tick_labels({.log = true}, {0, 1, 20}), ElementsAre("1", "2", "5", "10", "20"));
  EXPECT_THAT(tick_labels({.log = true}, {1e-6, 1e-3}), ElementsAre("10⁻⁶", "10⁻⁵", "10⁻⁴", "10⁻³"));
}

TEST(Plot, SurvivesAnyValues) {
  constexpr double gap = std::numeric_limits<double>::quiet_NaN();
  constexpr double endless = std::numeric_limits<double>::infinity();
  for (const std::vector<double>& values :
       {std::vector<double>{}, {0}, {5, 5}, {gap, 1, endless, -2}, {1e-200, 1e100}}) {
    for (const bool log : {false, true}) {
      const std::string svg =
          plot_svg({.x = {.log = log}, .y = {.log = log}, .series = {{"a", values, values, values, values}}});
      EXPECT_THAT(svg, Not(HasSubstr("nan")));
      EXPECT_THAT(svg, Not(HasSubstr("inf")));
    }
  }
}

TEST(Document, KeepsTextAsText) {
  const std::string text = "<b a='1'>&\x1b[2J";
  const Document document{text,
                          {Heading{text}, Paragraph{text}, Callout{.title = text, .lines = {text}},
                           Table{{text}, {{text}}}, Figure{plot_svg({text, {text}, {text}, {{text}}}), text}}};
  EXPECT_THAT(html_page(document), Not(HasSubstr("<b ")));
  EXPECT_THAT(html_page(document), HasSubstr("&lt;b a=&#39;1&#39;&gt;&amp;\uFFFD[2J"));
  EXPECT_THAT(plain_text(document), Not(HasSubstr("\x1b")));
  EXPECT_EQ(printable("é\u009b"), "é\\x9b");
  EXPECT_EQ(escaped("a\r\n\xEF\xBF\xBF"), "a&#13;&#10;\uFFFD");
}

TEST(Csv, QuotesTextAndDefusesFormulas) {
  const std::vector<Cell> cells{{}, std::int64_t{-3}, 0.1, "NA", "a\"b\n", " =1+1", "'@x", "'tis"};
  std::string safe;
  CsvWriter{safe, false}.write_row(cells);
  EXPECT_EQ(safe, ",-3,0.1,\"NA\",\"a\"\"b\n\",\"' =1+1\",\"''@x\",\"'tis\"\n");
  std::string ends;
  CsvWriter{ends, false}.write_row(std::vector<Cell>{"", std::string_view{"\0a\"", 3}});
  EXPECT_EQ(ends, "\"\",\"\uFFFDa\"\"\"\n");
  std::string verbatim;
  CsvWriter{verbatim, true}.write_row(cells);
  EXPECT_THAT(verbatim, HasSubstr("\" =1+1\",\"'@x\""));
}

}  // namespace
}  // namespace saunter
