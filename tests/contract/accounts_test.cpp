// Look-ups, lists, states and draws, through every adapter.

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/contract/rig.hpp"

namespace saunter::contract {
namespace {

void expect_true_profile(const Rig& rig, const AccountRecord& record, std::uint64_t id) {
  const AccountKey key = *rig.graph->find(id);
  EXPECT_EQ(record.handle, rig.handle(id));
  EXPECT_EQ(record.state, AccountState::ok);
  ASSERT_TRUE(record.counts);
  EXPECT_EQ(record.counts->followers, rig.graph->stated(key, Direction::followers));
  EXPECT_EQ(record.counts->following, rig.graph->stated(key, Direction::following));
  // The 300 accounts signed up evenly over 15 years. Mastodon tells only the day.
  const WallTime created =
      *parse_iso_time("2010-01-01") + std::chrono::seconds{1'577'847 * (id - 1) + 3 * (id - 1) / 5};
  ASSERT_TRUE(record.created_at);
  EXPECT_EQ(*record.created_at, rig.api == "mastodon" ? std::chrono::floor<std::chrono::days>(created) : created);
  if (!rig.api.starts_with("git")) {
    EXPECT_EQ(record.verified.value_or(false), id % 3 == 1);
  }
}

TEST(Networks, EveryAdapterIsHeldToTheContract) {
  for (const NetworkInfo& network : networks()) {
    EXPECT_NE(std::ranges::find(pairings(), network.api, &Pairing::api), pairings().end()) << network.api;
  }
}

TEST_P(Contract, ResolvesHandles) {
  Rig rig{GetParam()};
  expect_true_profile(rig, rig.resolve(1), 1);
  expect_true_profile(rig, rig.resolve(300), 300);
  EXPECT_EQ(rig.resolve(5).id, rig.subject(5).id);
  const AccountRecord nobody = rig.resolve(999);
  EXPECT_EQ(nobody.state, AccountState::missing);
  EXPECT_EQ(nobody.id, "");
}

TEST_P(Contract, LooksUpAFullBatchInTheOrderAsked) {
  Rig rig{GetParam()};
  rig.answer(rig.look_up(1));
  std::uint32_t size = 0;
  // A server that refuses a batch this large teaches the adapter a smaller size.
  while (size != rig.traits().costs.batch_size) {
    size = rig.traits().costs.batch_size;
    rig.send({LookUp{std::vector(size, rig.subject(1))}});
  }
  LookUp question;
  for (std::uint64_t at = 0; at < size; ++at) question.accounts.push_back(rig.subject(at == 1 ? 999 : 150 - at));
  const auto accounts = rig.answer({question}).accounts;
  ASSERT_EQ(accounts.size(), size);
  for (std::uint64_t at = 0; at < size; ++at) {
    EXPECT_EQ(accounts[at].id, question.accounts[at].id);
    if (at == 1) {
      EXPECT_EQ(accounts[at].state, AccountState::missing);
    } else {
      expect_true_profile(rig, accounts[at], 150 - at);
    }
  }
}

TEST_P(Contract, LooksUpAnIdWithoutItsHandle) {
  Rig rig{GetParam()};
  expect_true_profile(rig, rig.answer({LookUp{{Subject{rig.subject(7).id, ""}}}}).accounts.at(0), 7);
}

TEST_P(Contract, KeepsLongIdsExact) {
  Rig rig{GetParam(), {{"long_ids", "true"}, {"padded", "true"}}};
  const AccountRecord account = rig.resolve(7);
  if (rig.api != "bluesky") {
    EXPECT_EQ(account.id, "1200000055433000021");
  }
  expect_true_profile(rig, rig.answer({LookUp{{Subject{account.id, account.handle}}}}).accounts.at(0), 7);
}

TEST_P(Contract, ReadsEveryFieldThatItOffers) {
  const auto& offered = network_named(GetParam().api).fields;
  Rig rig{GetParam(), {}, sample_graph(), {offered.begin(), offered.end()}};
  const AccountRecord account = rig.resolve(7);
  EXPECT_EQ(account.fields.size(), offered.size());
  EXPECT_THAT(account.fields, testing::Contains(rig.graph->texts.at("description")[6]));
}

TEST_P(Contract, ListsAreWholeAndEachPageIsFetchedOnce) {
  for (const Direction direction : {Direction::followers, Direction::following}) {
    Rig rig{GetParam()};
    for (const std::uint64_t id : {1, 2, 150, 300}) {
      EXPECT_EQ(handles_of(rig.list(id, direction)), rig.true_list(id, direction)) << id;
    }
    EXPECT_EQ(rig.network->tally().repeated_pages, 0);
  }
}

TEST_P(Contract, SmallShortAndEmptyPagesGiveTheSameList) {
  Rig rig{GetParam(), {{"short_pages", "0.4"}, {"empty_pages", "0.4"}}};
  EXPECT_EQ(handles_of(rig.list(2, Direction::followers, 20)), rig.true_list(2, Direction::followers));
  EXPECT_EQ(handles_of(rig.list(1, Direction::following, 7)), rig.true_list(1, Direction::following));
}

TEST_P(Contract, EntriesCarryCountsWhereTheCostModelSaysSo) {
  Rig rig{GetParam()};
  const AccountRecord entry = rig.list(10, Direction::followers).at(0);
  EXPECT_EQ(entry.id, rig.subject(11).id);
  EXPECT_EQ(entry.counts.has_value(), rig.traits().costs.lists_carry_counts);
  if (entry.counts) expect_true_profile(rig, entry, 11);
}

Graph graph_with(AccountState state, std::uint64_t id) {
  Graph graph = sample_graph();
  graph.states.resize(graph.size());
  graph.states[id - 1] = state;
  return graph;
}

TEST_P(Contract, NoAccountThatIsGoneOrWithdrawnLooksVisitable) {
  for (const AccountState state : {AccountState::hidden_lists, AccountState::suspended, AccountState::deactivated,
                                   AccountState::missing, AccountState::opted_out}) {
    SCOPED_TRACE(name_of(state));
    Rig rig{GetParam(), {}, graph_with(state, 210)};
    if (rig.answer(rig.look_up(210)).accounts.at(0).state == AccountState::ok) {
      // Only its lists give it away.
      const Reading reading = rig.ask(rig.first_page(210, Direction::followers));
      const bool old_mastodon = GetParam().name == "mastodon_quirks" && is<Answer>(reading);
      EXPECT_TRUE(old_mastodon ? flat_answer(reading.outcome)->accounts.empty() : bool{is<Unlistable>(reading)});
    }
    auto others = rig.true_list(1, Direction::following);
    auto listed = handles_of(rig.list(1, Direction::following));
    std::erase(others, rig.handle(210));
    std::erase(listed, rig.handle(210));
    EXPECT_EQ(listed, others);
  }
}

TEST_P(Contract, TheListsOfAVanishedAccountAreUnreadableAndNotEmpty) {
  Rig rig{GetParam(), {}, graph_with(AccountState::missing, 210)};
  if (rig.traits().costs.profile_carries_lists) {
    EXPECT_EQ(rig.answer(rig.look_up(210)).accounts.at(0).state, AccountState::missing);
  } else {
    EXPECT_TRUE(is<Unlistable>(rig.ask(rig.first_page(210, Direction::following))));
  }
}

TEST_P(Contract, CountsThatDisagreeWithListsAreBothKept) {
  Graph graph = sample_graph();
  graph.count_errors.resize(2 * graph.size());
  graph.count_errors[0] = -190;
  graph.count_errors[1] = 30;
  Rig rig{GetParam(), {}, std::move(graph)};
  EXPECT_EQ(rig.list(1, Direction::followers).size(), 250);
  const auto counts = rig.resolve(1).counts;
  ASSERT_TRUE(counts);
  EXPECT_EQ(counts->followers, 60);
  EXPECT_EQ(counts->following, 110);
}

TEST_P(Contract, ProbingEveryPositionFindsEveryAccountOnce) {
  Graph graph = graph_with(AccountState::missing, 210);
  graph.attributes["posts"].assign(graph.size(), 1);  // Bluesky's relay lacks accounts that never posted
  Rig rig{GetParam(), {}, graph};
  IdRange range{0, 320};
  if (rig.traits().id_ranges.empty()) range.last = rig.answer({Extent{}}).extent;
  ASSERT_LT(range.last, 20'000);
  std::vector<std::string> found, expected;
  for (std::uint64_t next = range.first; next <= range.last;) {
    Probe question;
    while (next <= range.last && question.positions.size() < rig.traits().costs.probe_batch)
      question.positions.push_back(next++);
    const auto accounts = rig.answer({question}).accounts;
    ASSERT_EQ(accounts.size(), question.positions.size());
    for (const AccountRecord& account : accounts) {
      if (account.state == AccountState::ok) found.push_back(account.id);
    }
  }
  for (std::uint64_t id = 1; id <= 300; ++id) {
    if (id != 210) expected.push_back(rig.subject(id).id);
  }
  std::ranges::sort(found);
  std::ranges::sort(expected);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(rig.spent.records, rig.network->tally().records);
}

TEST(Population, RemoteAccountsAndOrganisationsAreNeverVisitable) {
  for (const char* name : {"mastodon", "github_rest", "github_graphql", "gitea"}) {
    SCOPED_TRACE(name);
    Rig rig{pairing_named(name), {{"outside", "0.2"}}};
    ASSERT_EQ(rig.resolve(1).state, AccountState::ok);
    std::vector<std::string> listed, members;
    for (const AccountRecord& entry : rig.list(1, Direction::following)) {
      if (entry.state == AccountState::ok) listed.push_back(entry.handle);
    }
    for (std::uint64_t id = 203; id <= 282; ++id) {
      if (rig.answer(rig.look_up(id)).accounts.at(0).state == AccountState::ok) members.push_back(rig.handle(id));
    }
    EXPECT_EQ(listed, members);
    EXPECT_NEAR(static_cast<double>(members.size()), 64, 11);
    EXPECT_EQ(rig.spent.records, rig.network->tally().records);
  }
}

}  // namespace
}  // namespace saunter::contract
