#include "config/files/table_file.hpp"

#include <random>

#include "tests/config/support.hpp"

namespace saunter {
namespace {

using Cells = std::vector<std::vector<std::string>>;

bool is_id_heading(std::string_view name) { return name == "id"; }

Cells headings_and_rows(std::string_view text) {
  TableFile table{"t.csv", text, is_id_heading};
  Cells cells{table.headings()};
  while (const TableRow* row = table.next()) cells.push_back(row->cells);
  return cells;
}

TEST(TableFile, ReadsEverySpellingOfOneTableAlike) {
  const Cells expected{{"id", "my_note"}, {"1", "a,b;c"}, {"2", ""}};
  for (const char* text : {
           "id,my_note\n1,\"a,b;c\"\n2,\n",
           "id,my_note\r\n1,\"a,b;c\"\r\n2",
           "id,my_note\r1,\"a,b;c\"\r2,\r",
           "\"ID\";\"My Note\"\n\"1\";\"a,b;c\"\n\"2\";\"\"\n",
           "id\tmy-note\n1\ta,b;c\n2\t\n",
           "sep=;\nOur study, part 2;;\n;;\n id ; my note ;\n1;\"a,b;c\";\n;;\n\n   \n2\u00A0;;\n",
           "# id,comment\nid,my_note\n# 3,c\n1,\"a,b;c\"\n2,\n",
       }) {
    EXPECT_EQ(headings_and_rows(text), expected) << text;
  }
}

TEST(TableFile, CountsLinesInsideQuotes) {
  TableFile table{"t.csv", "Title\n\nid,note\r\n1,\"a\r\n\r\n# b\"\r\n2,c", is_id_heading};
  EXPECT_EQ(table.heading_line(), 3);
  EXPECT_EQ(table.next()->cells[1], "a\n\n# b");
  EXPECT_EQ(table.next()->line, 7);
  EXPECT_EQ(table.next(), nullptr);
}

TEST(TableFile, KeepsARowThatBeginsWithAHash) {
  EXPECT_EQ(headings_and_rows("#,id\n#N/A,1\n"), (Cells{{"", "id"}, {"#N/A", "1"}}));
}

TEST(TableFile, ReadsBackAnyQuotedText) {
  std::mt19937 random{1};
  const std::vector<std::string> pieces{"a", ",", ";", "\t", "\"", "\n", " ", "#", "é", "😀", "id", "="};
  for (const char separator : {',', ';', '\t'}) {
    Cells expected{{"id", "text"}};
    std::string text = std::string{"id"} + separator + "text\n";
    for (int row = 0; row < 300; ++row) {
      std::string cell = "x", quoted = "x";
      for (auto left = random() % 8; left > 0; --left) {
        const std::string& piece = pieces[random() % pieces.size()];
        cell += piece;
        quoted += piece == "\"" ? "\"\"" : piece;
      }
      expected.push_back({std::to_string(row), cell + "x"});
      text += std::to_string(row) + separator + '"' + quoted + "x\"\n";
    }
    EXPECT_EQ(headings_and_rows(text), expected);
  }
}

TEST(TableFile, NamesTheLineOfEachFault) {
  for (const Refused& refused : std::vector<Refused>{
           {"id,a\n1,x\n2,1,5\n", "t.csv:3: has 3 cells, but line 1 has headings for 2"},
           {"id,a\n1,\"x\n2,y\n", "t.csv:2: a quote is opened and never closed"},
           {"id,a\n1,\"x\n2,\"y\"\n", "t.csv:2: a quote is out of place"},
           {"id;a\n1;x\n2;Jos\xE9\n", "t.csv:3: is not UTF-8"},
           {"id" + std::string(20'000, ',') + "x", "t.csv:1: has more than the limit of 16384 columns"},
           {"id,a,A\n", "t.csv:1: two columns are called \"a\""},
           {"id\n1" + std::string(20'000, ',') + "x", "t.csv:2: has more than the limit of 16384 columns"},
       }) {
    EXPECT_THAT(refusal_of([&] { headings_and_rows(refused.input); }), testing::HasSubstr(refused.message));
  }
}

TEST(TextFile, DropsTheByteOrderMarkAndRefusesWhatIsNotText) {
  const ScratchFolder folder;
  EXPECT_EQ(read_text_file(folder.write("a", "\xEF\xBB\xBFid"), mebibyte), "id");
  const auto refusal = [](const std::filesystem::path& file) {
    return refusal_of([&] { read_text_file(file, mebibyte); });
  };
  EXPECT_THAT(refusal(folder.write("b", {"\xFF\xFEi\0d\0", 6})),
              testing::HasSubstr("is UTF-16 text; save it as UTF-8"));
  EXPECT_THAT(refusal(folder.write("c", std::string(mebibyte + 1, 'x'))), testing::HasSubstr("limit of 1 MiB"));
  EXPECT_THAT(refusal(folder.path() / "d"), testing::HasSubstr("No such file"));
  EXPECT_THAT(refusal(folder.path()), testing::HasSubstr("Is a directory"));
}

TEST(TextFile, ShowsNoControlCharacters) { EXPECT_EQ(shown("a\x1B[2J\n\xFF"), R"("a\x1b[2J\n\xff")"); }

}  // namespace
}  // namespace saunter
