// The helpers with which every folder reads and writes text.

#include <gmock/gmock.h>

#include "base/pieces.hpp"
#include "base/units.hpp"

namespace saunter {
namespace {

TEST(Pieces, AreExactOrTrimmed) {
  EXPECT_THAT(split_at("a,,b ,", ','), testing::ElementsAre("a", "", "b ", ""));
  EXPECT_THAT(split_at("", ','), testing::IsEmpty());
  EXPECT_THAT(pieces_of("a, ;\u00A0b c\t,", ",;"), testing::ElementsAre("a", "b c"));
}

TEST(Units, MoneyHasCentsAndAnyFinerDigits) {
  EXPECT_EQ(money_text({}), "$0.00");
  EXPECT_EQ(money_text({12'300'000}), "$12.30");
  EXPECT_EQ(money_text({1'000}), "$0.001");
  EXPECT_EQ(money_text({50}), "$0.00005");
}

TEST(Units, CountsAreGroupedAtEitherEnd) {
  EXPECT_EQ(count_text(1'234'567), "1,234,567");
  EXPECT_EQ(count_text(-1'000), "-1,000");
  EXPECT_EQ(count_text(INT64_MIN), "-9,223,372,036,854,775,808");
}

TEST(Units, ATimeNeedsARealDateAndItsZone) {
  EXPECT_EQ(parse_iso_time("1970-01-02T01:00:00.25+01:00"), WallTime{Duration{86'400'250}});
  for (const char* text : {"2027-02-29", "2027-01-02T24:00:00Z", "2027-01-02T10:00:00", "2027-01-02T10:00:00+1"}) {
    EXPECT_FALSE(parse_iso_time(text)) << text;
  }
}

}  // namespace
}  // namespace saunter
