#include <gmock/gmock.h>

#include <cmath>

#include "storage/findings/packed_weights.hpp"
#include "storage/sqlite/sql.hpp"
#include "tests/results/stored_crawl.hpp"

namespace saunter {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class PublicTables : public testing::Test {
 protected:
  PublicTables() {
    crawl.db.exec(R"sql(
      INSERT INTO account(key, id, followers, following, state, refusal) VALUES
        (0, '9007199254740993', 3, 2, 0, NULL), (1, '9007199254740992', 1, 1, 0, NULL), (2, 'private', 1, 1, 1, 4),
        (3, 'refused', 1, 1, 0, 2), (4, 'large', 60, 41, 0, NULL), (5, 'unknown', NULL, NULL, 0, NULL),
        (6, NULL, NULL, NULL, 10, NULL), (7, 'company', 1, 1, 9, NULL), (8, NULL, NULL, NULL, 12, NULL),
        (9, NULL, NULL, NULL, 4, NULL);
      INSERT INTO list VALUES (0, 0, 0, 0, NULL, 0), (0, 1, 0, 0, NULL, 0), (1, 0, 0, 0, NULL, 0), (1, 1, NULL, 0, 'c', 0),
        (4, 0, 7, 0, NULL, 0);
      INSERT INTO page VALUES (0, 0, '[1,2,6,0]'), (0, 0, '[2,7,8]'), (0, 1, '[1,4,5]'), (1, 0, '[0]'), (1, 1, '[0,3]'),
        (4, 0, '[3]');
      INSERT INTO visit_block VALUES (0, '[0,8,9]', '[]'), (3, '[65]', '[]');
    )sql");
  }

  StoredCrawl crawl{{.walkers = 2, .max_degree = 100}};
};

TEST_F(PublicTables, AccountsNameTheirStateAndHideTheAnonymous) {
  EXPECT_THAT(crawl.rows("SELECT account_id, state FROM accounts"),
              ElementsAre("9007199254740993|ok", "9007199254740992|ok", "private|private", "refused|suspended",
                          "large|too_large", "unknown|ok"));
}

TEST_F(PublicTables, EdgesHoldEachFollowOnce) {
  EXPECT_THAT(crawl.rows("SELECT * FROM edges"),
              UnorderedElementsAre("9007199254740992|9007199254740993", "9007199254740993|9007199254740992",
                                   "private|9007199254740993", "9007199254740993|large", "9007199254740993|unknown",
                                   "9007199254740992|refused", "refused|large"));
}

TEST_F(PublicTables, VisitsRunOnAcrossBlocksAndKeepAPlaceholder) {
  EXPECT_THAT(crawl.rows("SELECT * FROM visits"),
              ElementsAre("0|0|9007199254740993|start", "1|0|9007199254740992|start", "0|1|9007199254740992|edge",
                          "1|1|anonymous-8|edge"));
}

TEST_F(PublicTables, IdsCanBeTypedAsNumbers) {
  EXPECT_EQ(crawl.number("SELECT count(*) FROM visits WHERE account_id = 9007199254740992"), 2);
  EXPECT_EQ(crawl.number("SELECT count(*) FROM edges WHERE source_id = 9007199254740993"), 3);
}

TEST_F(PublicTables, SubgraphHasTheVisitedAccountsAndTheirFollows) {
  EXPECT_THAT(crawl.rows("SELECT account_id FROM subgraph_nodes"),
              UnorderedElementsAre("9007199254740993", "9007199254740992"));
  EXPECT_THAT(crawl.rows("SELECT * FROM subgraph_edges"),
              UnorderedElementsAre("9007199254740992|9007199254740993", "9007199254740993|9007199254740992"));
}

TEST_F(PublicTables, SqlUnpacksWeightsAsTheProgramDoes) {
  Rng rng{1};
  crawl.db.exec("INSERT INTO replicate VALUES (1, 1), (2, 1), (3, 1), (4, 1)");
  for (int trial = 0; trial < 200; ++trial) {
    const auto size = static_cast<float>(std::pow(10, -12 * rng.unit()));
    const std::vector<float> weights{0, size, -size / 3,
                                     trial % 2 == 0 ? size / 7 : std::exp2(std::ceil(std::log2(size)))};
    PackedWeights packed;
    pack_weights(weights, rng, packed);
    std::vector<float> read(4);
    unpack_weights(packed.shift, packed.text, read);
    Sql{crawl.db, "REPLACE INTO weighted VALUES (0, 1, ?, ?)"}.with(packed.shift, packed.text).run();
    for (std::size_t i = 0; i < read.size(); ++i) {
      EXPECT_NEAR(read[i], weights[i], size / 2000);
      EXPECT_EQ(crawl.number("SELECT weight FROM replicate_weights WHERE replicate = " + std::to_string(i + 1)),
                read[i]);
    }
    EXPECT_EQ(read[0], 0);

    std::vector<float> again(4);
    pack_weights(read, rng, packed);
    unpack_weights(packed.shift, packed.text, again);
    EXPECT_EQ(again, read);
  }
}

TEST(PackedWeights, RoundWithoutBias) {
  Rng rng{1};
  const std::vector<float> weights{1, 0.3F / 4096};
  std::vector<float> read(2);
  PackedWeights packed;
  double sum = 0;
  for (int i = 0; i < 10'000; ++i) {
    pack_weights(weights, rng, packed);
    unpack_weights(packed.shift, packed.text, read);
    sum += read[1];
  }
  EXPECT_NEAR(sum / 10'000 * 4096, 0.3, 0.02);
}

}  // namespace
}  // namespace saunter
