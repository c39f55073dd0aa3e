#include <gmock/gmock.h>

#include <fstream>

#include "lab/generators/generators.hpp"
#include "results/estimates/refresh.hpp"
#include "results/export/export.hpp"
#include "results/render/document.hpp"
#include "tests/refusal.hpp"
#include "tests/results/stored_crawl.hpp"

namespace saunter {
namespace {

using testing::HasSubstr;

class Outputs : public testing::Test {
 protected:
  Outputs() {
    crawl.walk(*generate_graph("ba:300", true), 30);
    refresh_findings(crawl.file);
  }

  std::string refusal_of_export(const ExportRequest& request) const {
    return refusal_of([&] { export_crawl(crawl.file, request); });
  }
  std::string refusal_of_snapshot() const {
    return refusal_of([&] { write_snapshot(crawl.file, copy, true); });
  }

  StoredCrawl crawl{{.method = Method::balanced, .random_seed = 1, .uniform_starts = true, .lists_carry_counts = true}};
  std::filesystem::path copy = crawl.folder / "copy.db";
};

TEST_F(Outputs, ReplaceAnEarlierOutputOrACopyOfOne) {
  const auto table = crawl.folder / "edges.csv", page = crawl.folder / "page.html";
  for (const bool is_copy : {false, true, false}) {
    if (is_copy) {
      for (const char* name : {"edges.csv", "page.html"}) {
        const std::string text = crawl.bytes_of(name);
        std::filesystem::remove(crawl.folder / name);
        std::ofstream{crawl.folder / name} << text;
      }
    }
    EXPECT_EQ(refusal_of_export({.out = table, .table = "edges"}), "(accepted)");
    write_output(page, html_page({is_copy ? "second" : "first"}));
    EXPECT_THAT(crawl.bytes_of("page.html"), HasSubstr(is_copy ? "second" : "first"));
  }
}

TEST_F(Outputs, LeaveTheUsersOwnFiles) {
  for (const char* text : {"[network]\napi = 'mock'\n", "<!DOCTYPE html>\n<p>My notes", "source_id,target_id\n1,2\n"}) {
    std::ofstream{crawl.folder / "mine"} << text;
    EXPECT_THAT(refusal_of_export({.out = crawl.folder / "mine", .table = "edges"}), HasSubstr("left as it is"));
    EXPECT_THAT(refusal_of([&] { write_output(crawl.folder / "mine", html_page({})); }), HasSubstr("left as it is"));
    EXPECT_EQ(crawl.bytes_of("mine"), text);
  }
  crawl.drawn_sheet({.count = 5}, "1");
  EXPECT_THAT(refusal_of_export({.out = crawl.folder / "sheet.csv"}), HasSubstr("left as it is"));
}

TEST_F(Outputs, LeaveAWholeFolderIfOneOfItsFilesWasEdited) {
  export_crawl(crawl.file, {.out = crawl.folder / "files"});
  const std::string sample = crawl.bytes_of("files/sample.csv");
  const std::string edited = "my note," + crawl.bytes_of("files/estimates.csv");
  std::ofstream{crawl.folder / "files/estimates.csv"} << edited;
  crawl.db.exec("UPDATE account SET posts = 7");
  EXPECT_THAT(refusal_of_export({.out = crawl.folder / "files"}), HasSubstr("estimates.csv"));
  EXPECT_EQ(crawl.bytes_of("files/estimates.csv"), edited);
  EXPECT_TRUE(crawl.bytes_of("files/sample.csv") == sample);
}

TEST_F(Outputs, ASnapshotIsReplacedOnlyIfItHoldsTheOnlyCopyOfNothing) {
  const LabelSheet all = crawl.drawn_sheet({.count = 30}, "place % 2");
  import_labels(crawl.file, crawl.drawn_sheet({}, "iif(place < 4, place % 2, NULL)"));
  const auto refusal_after = [&](const std::function<void()>& change) {
    std::filesystem::remove(copy);
    write_snapshot(crawl.file, copy, false);
    change();
    return refusal_of_snapshot();
  };
  EXPECT_THAT(refusal_after([&] { import_labels(copy, all); }), HasSubstr("holds labels"));
  EXPECT_THAT(refusal_after([&] { open_database(copy, Access::write).exec("CREATE TABLE mine(x)"); }),
              HasSubstr("tables"));
  const std::vector<Person> somebody{{{{false, crawl.rows("SELECT account_id FROM labels").front()}}}};
  EXPECT_THAT(refusal_after([&] { forget_accounts(copy, somebody); }), HasSubstr("holds erasures"));
  EXPECT_EQ(refusal_after([&] { import_labels(crawl.file, all); }), "(accepted)");
  EXPECT_EQ(refusal_after([&] { forget_accounts(crawl.file, somebody); }), "(accepted)");
}

}  // namespace
}  // namespace saunter
