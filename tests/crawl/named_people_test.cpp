#include <gmock/gmock.h>

#include "config/files/account_list.hpp"
#include "results/estimates/refresh.hpp"
#include "tests/crawl/rig.hpp"
#include "tests/refusal.hpp"

namespace saunter::rig {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(NamedPeople, SeedsOfOtherServersAreLeftOutButSuchExclusionsAreAllNamed) {
  Rig rig{"mastodon", generated("ba:200")};
  rig.config.network.url = "http://uni.localhost";
  const auto rows = parse_account_list("following.csv",
                                       "Account address,Show boosts\nu1@uni.localhost,true\nbo@other.example,true\n"
                                       "u2@uni.localhost,true\ncy@third.example,true\n");
  rig.config.seeds = rows;
  const auto text = [](const char* name) {
    return testing::Field(&Seed::reference, testing::Field(&Reference::text, name));
  };
  EXPECT_THAT(set_up_network(rig.config).seeds, ElementsAre(text("u1"), text("u2")));
  rig.config.excluded = rows;
  EXPECT_THAT(refusal_of([&] { set_up_network(rig.config); }), testing::ContainsRegex("csv:3: .*\n.*csv:5: "));
}

TEST(NamedPeople, TicketNumbersAreNotTakenForSeeds) {
  Rig rig{"twitter", generated("ba:200")};
  rig.config.budget.steps = 2;
  rig.config.seeds = parse_account_list("seeds.csv", "ID,Handle\n7,u7\n4,u78\n");
  EXPECT_THAT(refusal_of([&] { rig.run(); }), HasSubstr("seeds.csv:3: seed \"4\" is the id of \"u4\""));
  rig.config.seeds = parse_account_list("seeds.csv", "ID,Handle\n7,u7\n78,U78\n");
  EXPECT_EQ(rig.run().state, CrawlStatus::State::finished);
}

TEST(NamedPeople, AForgottenSeedCanLeaveTheConfig) {
  Rig rig{"twitter", generated("ba:200")};
  rig.config.budget.steps = 5;
  rig.use_seeds({"7", "8"});
  rig.run();
  for (const char* seed : {"8", "7"}) {
    forget_accounts(rig.config.database, std::vector<Person>{{{{false, seed}}}});
    rig.config.seeds.pop_back();
    *rig.config.budget.steps += 5;
    EXPECT_EQ(rig.run().steps, rig.config.budget.steps);
  }
}

// An account that is erased while it waits its turn has no id left to be asked for by.
struct NamelessWatch : WorldWrapper {
  using WorldWrapper::WorldWrapper;
  void send(Ticket ticket, const HttpRequest& request) override {
    EXPECT_THAT(request.url, Not(testing::ContainsRegex("actors=(&|$)")));
    WorldWrapper::send(ticket, request);
  }
};

// Whoever was seen last is likely to be asked about, or stood on, just now.
TEST(NamedPeople, AnExclusionTakesEffectAtAnyMomentOfACrawl) {
  for (const auto& [api, method] : {std::pair{"twitter", Method::balanced},
                                    {"bluesky", Method::balanced},
                                    {"github", Method::usde},
                                    {"mastodon", Method::nbrw},
                                    {"gitea", Method::mhrw}}) {
    Rig rig{api, generated("ba:1500"), {{"latency", "100"}, {"jitter", "200"}}};
    rig.config.walk = {.method = method, .walkers = 4, .tuning = {.warmup = 5}};
    rig.config.budget.steps = 25;
    rig.config.network.max_parallel = 2;
    int attentions = 0;
    rig.attend = [&](Crawl& crawl) {
      if (++attentions % 7 != 0 || rig.visits().empty()) return;
      const char* latest = attentions % 2 == 0
                               ? "SELECT id FROM account WHERE id NOT NULL ORDER BY key DESC LIMIT 2"
                               : "SELECT id FROM account JOIN page ON account = key ORDER BY page.rowid DESC LIMIT 1";
      for (const std::string& id : rig.rows(latest)) rig.config.excluded.push_back({id, NamedAccount::Column::id});
      crawl.exclude(set_up_network(rig.config));
    };
    NamelessWatch watch{rig.world};
    const CrawlStatus end = rig.run(&watch);
    EXPECT_EQ(end.reason, "budget.steps is reached") << api;
    EXPECT_GT(rig.config.excluded.size(), 5) << api;
    const auto stored = rig.rows("SELECT id FROM account");
    for (const NamedAccount& excluded : rig.config.excluded)
      EXPECT_EQ(std::ranges::count(stored, excluded.text), 0) << api;
    EXPECT_EQ(rig.number("SELECT count(*) FROM account WHERE state < 10 AND (state > 0 OR refusal > 0)"), 0) << api;
    refresh_findings(rig.config.database);
    EXPECT_EQ(rig.number("SELECT round(1000 * sum(weight)) FROM sample"), 1000) << api;
  }
}

}  // namespace
}  // namespace saunter::rig
