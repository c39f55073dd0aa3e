#include "storage/sqlite/write_ahead_log.hpp"

#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/xattr.h>

#include <thread>

#include "tests/crawl/rig.hpp"
#include "tests/refusal.hpp"

namespace saunter::rig {
namespace {

using ::testing::HasSubstr;
namespace fs = std::filesystem;

struct WriteAheadLog : ::testing::Test {
  // Enough for one fold.
  static void write_much(SQLite::Database& db) { db.exec("REPLACE INTO shelf VALUES (1, randomblob(4200000))"); }

  // The files as a kill would leave them now, under another name.
  fs::path copy_as(const std::string& name, std::initializer_list<const char*> endings) const {
    for (const char* ending : endings) fs::copy_file(file.string() + ending, (rig.folder / name) += ending);
    return rig.folder / name;
  }
  static std::string refusal_to_crawl(const fs::path& copy) {
    return refusal_of([&] { CrawlFile{copy, Durability::crash}; });
  }

  Rig rig{"mock", generated("ba:50")};
  fs::path file = rig.config.database;
};

TEST_F(WriteAheadLog, IsMissedWheneverTheFileIsPartedFromIt) {
  CrawlFile crawl{file, Durability::crash};
  for (const std::string round : {"1", "2", "3"}) {
    write_meta(crawl.db, "latest", round);
    const fs::path alone = copy_as("alone" + round, {""});
    EXPECT_THAT(refusal_to_crawl(alone), HasSubstr("lacks its log"));
    EXPECT_THAT(refusal_of([&] { open_database(alone, Access::read); }), HasSubstr("lacks its log"));
    fs::copy_file(log_of(file), log_of(alone), fs::copy_options::overwrite_existing);
    EXPECT_EQ(read_meta(open_database(alone, Access::read), "latest"), round);
    write_much(crawl.db);
  }
}

TEST_F(WriteAheadLog, IsMissedAlthoughSomebodyWasReadingAsTheCrawlBegan) {
  EXPECT_EQ(refusal_to_crawl(file), "(accepted)");
  std::optional<SQLite::Database> reader;
  reader.emplace(open_database(file, Access::read)).exec("BEGIN; SELECT * FROM meta");
  std::jthread leaving([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
    reader.reset();
  });
  const CrawlFile crawl{file, Durability::crash};
  leaving.join();
  EXPECT_THAT(refusal_to_crawl(copy_as("alone", {""})), HasSubstr("lacks its log"));
}

TEST_F(WriteAheadLog, IsNotMissedOnceAnyProgramHasFoldedItIn) {
  {
    CrawlFile crawl{file, Durability::crash};
    write_much(crawl.db);
    write_meta(crawl.db, "latest", "1");
    SQLite::Database{copy_as("browsed", {"", "-wal"}).string(), SQLite::OPEN_READWRITE}.exec("SELECT * FROM meta");
    ASSERT_FALSE(fs::exists(rig.folder / "browsed-wal"));
    EXPECT_EQ(refusal_to_crawl(rig.folder / "browsed"), "(accepted)");
  }
  EXPECT_EQ(refusal_to_crawl(copy_as("stopped", {""})), "(accepted)");
}

TEST_F(WriteAheadLog, IsNotMissedAfterAKillOrAFullDiskInTheMiddleOfAFold) {
  for (int writes_allowed = 0, writes = 1; writes > writes_allowed; ++writes_allowed) {
    const std::string killed = "killed" + std::to_string(writes_allowed);
    {
      CrawlFile crawl{file, Durability::crash};
      writes = 0;
      const FailingDisk disk([&] {
        if (writes == writes_allowed) copy_as(killed, {"", "-wal"});
        return writes++ >= writes_allowed;
      });
      fold_log(crawl.db);
    }
    EXPECT_EQ(refusal_to_crawl(rig.folder / killed), "(accepted)") << writes_allowed;
    EXPECT_EQ(refusal_to_crawl(file), "(accepted)") << writes_allowed;
    ASSERT_TRUE(writes > 4 || writes > writes_allowed);
  }
}

TEST_F(WriteAheadLog, IsNotMissedIfAnotherProgramFinishesAFoldThatWasKilled) {
  if (::setxattr(rig.folder.c_str(), "user.test", "", 0, 0) != 0) GTEST_SKIP() << "no extended attributes here";
  {
    CrawlFile crawl{file, Durability::crash};
    int commits = 0;
    const auto refuse_the_second = [](void* count) { return ++*static_cast<int*>(count) == 2 ? 1 : 0; };
    sqlite3_commit_hook(crawl.db.getHandle(), refuse_the_second, &commits);
    fold_log(crawl.db);
  }
  SQLite::Database{file.string(), SQLite::OPEN_READWRITE}.exec("SELECT * FROM meta");
  EXPECT_THAT(refusal_to_crawl(copy_as("bare", {""})), HasSubstr("lacks its log"));
  EXPECT_EQ(refusal_to_crawl(file), "(accepted)");
}

TEST_F(WriteAheadLog, OfAnotherFileIsNeitherDeletedNorApplied) {
  open_database(rig.folder / "restored", Access::create);
  const CrawlFile crawl{file, Durability::crash};
  EXPECT_THAT(refusal_to_crawl(copy_as("moved", {"-wal"})), HasSubstr("no longer at"));
  EXPECT_THAT(refusal_to_crawl(copy_as("restored", {"-wal"})), HasSubstr("no longer at"));
  EXPECT_GT(log_bytes(rig.folder / "moved"), 0);
}

TEST_F(WriteAheadLog, IsFoldedOnlyWhileNobodyElseCanWrite) {
  const CrawlFile crawl{file, Durability::crash};
  SQLite::Database writer = open_database(file, Access::write), rival = open_database(file, Access::write);
  rival.setBusyTimeout(0);
  rival.exec("SELECT * FROM meta");
  const auto size_before = fs::file_size(file);
  int openings = 0;
  const FailingDisk watch([&] {
    if (rival.tryExec("BEGIN IMMEDIATE; ROLLBACK") == SQLITE_OK) ++openings;
    return false;
  });
  write_much(writer);
  EXPECT_GT(fs::file_size(file), size_before + 4'000'000);
  EXPECT_EQ(openings, 0);
}

TEST_F(WriteAheadLog, TheCrawlsLockStaysWithTheData) {
  const CrawlFile crawl{file, Durability::crash};
  fs::remove(file.string() + "-lock");
  EXPECT_TRUE(CrawlLock::is_held(file));
  EXPECT_THAT(refusal_to_crawl(file), HasSubstr("already running"));
}

}  // namespace
}  // namespace saunter::rig
