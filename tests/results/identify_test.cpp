#include "storage/erasure/identify.hpp"

#include <gmock/gmock.h>

#include "tests/results/stored_crawl.hpp"

namespace saunter {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

class Identifying : public testing::Test {
 protected:
  Identifying() {
    crawl.db.exec(
        "INSERT INTO account(key, id, handle, state) VALUES (0, '1', 'Ann', 0), (1, '2', 'bob', 0), (2, '3', 'cy', 0), "
        "(3, '4', 'cy', 0), (4, '1250000000000010000', 'di', 0)");
  }

  static Person row(const std::string& id, const std::string& handle, bool may_be_serial = true) {
    Person person{.origin = "row " + id + handle, .may_be_serial = may_be_serial, .may_be_rounded = id.size() > 15};
    if (!id.empty()) person.names.push_back({false, id});
    if (!handle.empty()) person.names.push_back({true, handle});
    return person;
  }
  Identified found(const std::vector<Person>& people) const { return identify(crawl.db, people); }

  StoredCrawl crawl;
};

TEST_F(Identifying, NamesEveryRowWhoseColumnsDisagree) {
  const std::string doubts = found({row("1", "bob"), row("77", "ann", false), row("", "cy")}).doubts.text();
  EXPECT_THAT(doubts, HasSubstr("row 1bob: the columns name different people, account 1 (\"@Ann\") and account 2"));
  EXPECT_THAT(doubts, HasSubstr("row 77ann: the columns name different people"));
  EXPECT_THAT(doubts, HasSubstr("have had that handle"));
}

TEST_F(Identifying, AShortNumberCountsOnlyIfSomethingShowsThatItIsAnId) {
  EXPECT_THAT(found({row("1", "stranger")}).doubts.text(), HasSubstr("1 could be the number of the request"));
  EXPECT_THAT(found({row("1", "")}).doubts.text(), HasSubstr("account_id"));
  EXPECT_THAT(found({row("77", "stranger")}).unchecked.text(),
              HasSubstr("nothing shows that 77 is the id of stranger"));
  EXPECT_THAT(found({row("1", "renamed", false)}).by_id, ElementsAre(Key("1")));
  const Identified agreed = found({row("1", "renamed"), row("4", "cy"), row("77", "stranger")});
  EXPECT_TRUE(agreed.doubts.empty() && agreed.unchecked.empty());
  EXPECT_THAT(agreed.by_id, ElementsAre(Key("1"), Key("4"), Key("77")));
}

TEST_F(Identifying, ARoundedIdGivesWayToTheHandleOrIsNamed) {
  const Identified rounded = found({row("1250000000000020000", "bob", false), row("1250000000000030000", "", false),
                                    row("1250000000000010000", "", false), row("", "stranger")});
  EXPECT_THAT(rounded.by_id, ElementsAre(Key("1250000000000010000"), Key("2")));
  EXPECT_THAT(rounded.unchecked.text(), HasSubstr("1250000000000030000 ends in zeros"));
  EXPECT_THAT(rounded.unknown.text(), HasSubstr("no stored account has the handle stranger"));
}

}  // namespace
}  // namespace saunter
