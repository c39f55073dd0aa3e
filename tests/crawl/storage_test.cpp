#include <gmock/gmock.h>
#include <sys/stat.h>

#include <fstream>
#include <numeric>
#include <sstream>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "storage/schema/schema.hpp"
#include "storage/walk/checkpoint.hpp"
#include "tests/crawl/rig.hpp"

namespace saunter::rig {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string bytes_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file).rdbuf();
  return bytes.str();
}

struct Storage : ::testing::Test {
  Storage() { rig.config.budget.steps = 60; }

  void expect_refused_untouched(const std::string& why) {
    const std::string before = bytes_of(rig.config.database);
    EXPECT_THAT([&] { rig.run(); }, ThrowsMessage<UsageError>(HasSubstr(why)));
    EXPECT_TRUE(bytes_of(rig.config.database) == before);
  }

  Rig rig{"twitter", generated("ba:2000"), {{"latency", "100"}, {"jitter", "100"}}};
};

TEST_F(Storage, RefusesAForeignDatabase) {
  SQLite::Database(rig.config.database.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
      .exec("CREATE TABLE t(x)");
  expect_refused_untouched("not a saunter database");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(rig.folder), {}), 1);
}

TEST_F(Storage, RefusesAFileThatIsNoDatabase) {
  std::ofstream(rig.config.database) << std::string(5000, 'x');
  expect_refused_untouched("not a saunter database");
}

TEST_F(Storage, RefusesANewerFormat) {
  open_database(rig.config.database, Access::create).exec("PRAGMA user_version = 999");
  expect_refused_untouched("newer");
}

TEST_F(Storage, MigratesWhollyOrNotAtAll) {
  rig.run();
  const auto visits = rig.visits();
  SQLite::Database db = open_database(rig.config.database, Access::write);
  std::vector<Migration> steps(migrations().begin(), migrations().end());
  steps.push_back([](SQLite::Database& old) { old.exec("ALTER TABLE run ADD COLUMN note"); });
  steps.push_back([](SQLite::Database& old) { old.exec("no SQL"); });
  EXPECT_THROW(migrate(db, steps), SQLite::Exception);
  EXPECT_EQ(rig.visits(), visits);
  steps.pop_back();
  migrate(db, steps);
  EXPECT_EQ(db.execAndGet("PRAGMA user_version").getInt64(), oldest_format + steps.size());
  EXPECT_EQ(db.execAndGet("SELECT count(*) FROM run WHERE note IS NULL").getInt(), 1);
}

TEST_F(Storage, RefusesASecondDaemonButNotARestart) {
  {
    const CrawlFile first(rig.config.database, Durability::crash);
    EXPECT_TRUE(CrawlLock::is_held(rig.config.database));
    EXPECT_THAT([&] { rig.run(); }, ThrowsMessage<UsageError>(HasSubstr("already running")));
  }
  EXPECT_FALSE(CrawlLock::is_held(rig.config.database));
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
}

TEST(AccountIndex, FindsEveryMarkAsItGrowsAndNoOther) {
  Rng rng(1);
  BlockVector<std::uint64_t> marks;
  AccountIndex grown;
  for (std::size_t key = 0; key < 50'000; ++key) {
    // Half of them differ from the one before in a single one of the bits that count.
    marks.push_back(key % 2 == 0 ? rng.next() : marks.back() ^ (1ULL << rng.below(62)));
    ASSERT_FALSE(grown.find(marks.back()));
    ASSERT_EQ(grown.add(marks.back()), key_at(key));
  }
  const AccountIndex loaded(marks);
  for (std::size_t key = 0; key < marks.size(); ++key) {
    ASSERT_EQ(grown.find(marks[key]), key_at(key));
    ASSERT_EQ(loaded.find(marks[key]), key_at(key));
  }
}

TEST_F(Storage, KeepsDegreesOfEverySize) {
  const SQLite::Database db = open_database(rig.config.database, Access::create);
  CachedGraph graph(db, no_degree_limit);
  for (const std::uint32_t degree : {0U, 2046U, 2047U, 2048U, 300'000'000U}) {
    graph.set_profile(key_at(graph.size()), AccountState::ok, Counts{degree, 0});
    EXPECT_EQ(graph.profile(key_at(graph.size() - 1))->degree, degree);
  }
}

TEST_F(Storage, ACheckpointOfManyPartsComesBack) {
  SQLite::Database db = open_database(rig.config.database, Access::create);
  std::vector<std::uint32_t> saved(700'001), restored;
  std::iota(saved.begin(), saved.end(), 5);
  const std::size_t bytes = write_checkpoint(db, [&](Archive& archive) { archive(saved); });
  EXPECT_EQ(read_checkpoint(db, [&](Archive& archive) { archive(restored); }), bytes);
  EXPECT_TRUE(restored == saved);
}

TEST_F(Storage, NothingIsSentOrLostWhileAnotherProgramHoldsTheWriteLock) {
  std::optional<SQLite::Database> browser;
  std::int64_t requests_when_locked = 0;
  int attentions_while_locked = 0;
  rig.attend = [&](Crawl&) {
    if (requests_when_locked == 0 && rig.world.tally().requests > 50) {
      browser.emplace(open_database(rig.config.database, Access::write)).exec("BEGIN IMMEDIATE");
      requests_when_locked = rig.world.tally().requests;
    } else if (browser && ++attentions_while_locked == 8) {
      EXPECT_EQ(rig.world.tally().requests, requests_when_locked);
      browser.reset();
    }
  };
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_EQ(attentions_while_locked, 8);
  EXPECT_EQ(rig.costs().requests, rig.world.tally().requests);
  EXPECT_EQ(rig.world.tally().repeated_pages, 0);
}

TEST_F(Storage, TheLogShrinksOnceALongReaderLeaves) {
  const std::string log = rig.config.database.string() + "-wal";
  std::optional<SQLite::Database> notebook;
  std::uintmax_t largest = 0, latest = 0;
  rig.config.budget.steps = 400;
  rig.attend = [&](Crawl&) {
    latest = std::filesystem::file_size(log);
    if (largest == 0)
      notebook.emplace(open_database(rig.config.database, Access::read)).exec("BEGIN; SELECT * FROM costs");
    largest = std::max(largest, latest);
    if (largest > 12'000'000) notebook.reset();
  };
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_GT(largest, 12'000'000);
  EXPECT_LT(latest, 9'000'000);
}

TEST_F(Storage, AFullDiskStopsSpendingAndTheHeldSpaceSavesTheLastReplies) {
  const std::string lock = rig.config.database.string() + "-lock";
  {
    struct stat held{};
    const FailingDisk disk(
        [&] { return rig.world.tally().requests > 50 && ::stat(lock.c_str(), &held) == 0 && held.st_blocks > 0; });
    const CrawlStatus status = rig.run();
    EXPECT_EQ(status.state, CrawlStatus::State::needs_person);
    EXPECT_THAT(status.reason, HasSubstr("make room"));
    EXPECT_LT(rig.world.tally().requests, 70);
  }
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
  EXPECT_EQ(rig.costs().records, rig.world.tally().records);
  EXPECT_EQ(rig.world.tally().repeated_pages, 0);
}

}  // namespace
}  // namespace saunter::rig
