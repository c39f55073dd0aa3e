#include "config/files/account_list.hpp"

#include "tests/config/support.hpp"

namespace saunter {
namespace {

// Each entry's text, after "id " or "handle " where a heading says which it is.
std::vector<std::string> entries_of(std::string_view text) {
  std::vector<std::string> entries;
  for (const NamedAccount& account : parse_account_list("seeds.csv", text)) {
    const std::array<std::string, 3> kinds{"", "id ", "handle "};
    entries.push_back(kinds.at(static_cast<std::size_t>(account.column)) + account.text);
  }
  return entries;
}

TEST(AccountList, ReadsPlainLists) {
  for (const char* text : {
           "12\n@Ann\nhttps://x.com/bob\n",
           "# ours\r\n\r\n \"12\" \r\n@Ann # the founder\r\n#@carl\r\nhttps://x.com/bob",
           "Seeds\n'12\n@Ann\nhttps://x.com/bob\n",
           "12.0,\n@Ann,\nhttps://x.com/bob,\n",
           "12;the first\n@Ann;\nhttps://x.com/bob;a friend\n",
           "Seeds of our study,\n,\nNote,Account\nx,12\n,@Ann\n\"a, b\",https://x.com/bob\n",
       }) {
    EXPECT_THAT(entries_of(text), testing::ElementsAre("12", "@Ann", "https://x.com/bob")) << text;
  }
}

TEST(AccountList, LetsTheHeadingTellAnAllDigitHandleFromAnId) {
  EXPECT_THAT(entries_of("Twitter handle\n1234\n"), testing::ElementsAre("handle 1234"));
  EXPECT_THAT(entries_of("User ID\n1234\n"), testing::ElementsAre("id 1234"));
  EXPECT_THAT(entries_of("user_name\n1e5\n"), testing::ElementsAre("handle 1e5"));
}

TEST(AccountList, PrefersIdsUnlessTheyNumberTheRows) {
  EXPECT_THAT(entries_of("login;id;type\nann;70;user\nbob;;user\n"), testing::ElementsAre("id 70", "handle bob"));
  EXPECT_THAT(entries_of("id,handle\n1,ann\n2,bob\n"), testing::ElementsAre("handle ann", "handle bob"));
  EXPECT_THAT(entries_of("id,note\n1,a\n2,b\n"), testing::ElementsAre("id 1", "id 2"));
}

TEST(AccountList, FindsTheOnlyColumnOfHandlesWithoutAHeading) {
  EXPECT_THAT(entries_of("1,@ann,250\n2,@id,31\n"), testing::ElementsAre("@ann", "@id"));
}

TEST(AccountList, KeepsLongIdsExact) {
  EXPECT_THAT(entries_of("1250000000000000000\n1250000000000000001\n"),
              testing::ElementsAre("1250000000000000000", "1250000000000000001"));
}

TEST(AccountList, KeepsTheOtherNamesOfARowAndMarksWhatIsInDoubt) {
  const auto first_of = [](std::string_view text) { return parse_account_list("seeds.csv", text).at(0); };
  EXPECT_EQ(first_of("ID,Date,Handle\n7,2026-05-01,ann\n").other_names.at(0).text, "ann");
  EXPECT_EQ(first_of("ID,Asked by\n7,@ann\n").other_names.at(0).text, "@ann");
  for (const char* text : {"ID,Handle\n7,ann\n", "id,email\n7,ann@example.org\n", "7,Ann Smith\n"}) {
    EXPECT_TRUE(first_of(text).may_be_serial) << text;
  }
  for (const char* text : {"id\n7\n", "7\n", "Account ID,note\n7,a\n", "id,note\n1250000000000000001,a\n"}) {
    EXPECT_FALSE(first_of(text).may_be_serial) << text;
  }
  EXPECT_TRUE(first_of("1253456789012340000\n1253456789012340001\n").may_be_rounded);
  EXPECT_FALSE(first_of("'1253456789012340000\n").may_be_rounded);
  std::string many;
  for (std::uint64_t id = 1253456789012340000; id < 1253456789012342000; ++id) many += std::to_string(id) + "\n";
  EXPECT_FALSE(first_of(many).may_be_rounded);
  EXPECT_THAT(entries_of("id,handle\n1.25E+18,ann\n"), testing::ElementsAre("handle ann"));
}

TEST(AccountList, RecordsWhereEachEntryStands) {
  EXPECT_EQ(parse_account_list("seeds.csv", "id\n\n5\n").at(0).origin, "seeds.csv:3");
}

TEST(AccountList, RefusesWhatIsSpoiltOrAmbiguous) {
  for (const Refused& refused : std::vector<Refused>{
           {"12\n1.25E+18\n", "seeds.csv:2: \"1.25E+18\" is an id that a spreadsheet has rewritten"},
           {"handle\n1.25e18\n", "seeds.csv:2: \"1.25e18\" is an id that"},
           {"id;n\n1,25E+18;a\n", "seeds.csv:2: \"1,25E+18\" is an id that"},
           {"id\n\"1,234,567\"\n", "seeds.csv:2: \"1,234,567\" is an id that"},
           {"id\n1250000000000000001.0\n", "seeds.csv:2: \"1250000000000000001.0\" is an id that"},
           {"12\n1253456789012340000\n1353456789012350000\n", "seeds.csv:2: a spreadsheet has rounded"},
           {"ann,250\nbob,31\n", "seeds.csv:1: has several cells, and no heading says which"},
           {"12\n1,25E+18\n", "seeds.csv:2: has several cells"},
           {"ann\nbob\nuser\ncarl\n", "seeds.csv:1: \"ann\" could be an account, but line 3 looks like the headings"},
           {"ann,admin\nbob,user\ncarl,admin\n", "seeds.csv:1: \"ann\" could be an account"},
           {"handle\nann\nhandle\nbob\n", "seeds.csv:3: \"handle\" looks like a heading"},
           {"handle,n\nann,2\nTotal,2\n", "seeds.csv:3: \"Total\" looks like a heading or a total"},
           {"handle,note\n,ask Bob\n", "seeds.csv:2: names no account under handle"},
           {"id,n\n1.25E+18,a\n5,b\n,c\n", "formatted as text\nseeds.csv:4: names no account"},
           {"window.YTD.following.part0 = [\n  {\n    \"following\" : {",
            "seeds.csv:1: is JavaScript from an archive of X"},
           {"[\n  {\"id\": 7}\n]", "seeds.csv:1: is JSON"},
           {"user_id,author_id\n1,2\n", "seeds.csv:1: both user_id and author_id could hold the accounts"},
       }) {
    EXPECT_THAT(refusal_of([&] { entries_of(refused.input); }), testing::HasSubstr(refused.message));
  }
}

}  // namespace
}  // namespace saunter
