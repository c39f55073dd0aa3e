// Whole crawls under seeded faults. SAUNTER_SIMULATION_SEEDS=FIRST-LAST chooses the seeds.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <algorithm>
#include <cstdlib>

#include "base/random.hpp"
#include "results/estimates/refresh.hpp"
#include "sampling/walks/methods.hpp"
#include "tests/crawl/rig.hpp"

namespace saunter::rig {
namespace {

constexpr std::array<const char*, 7> simulated_apis{"twitter", "weibo", "bluesky", "mastodon",
                                                    "github",  "gitea", "mock"};
constexpr std::array<Method, 11> simulated_methods{
    Method::automatic, Method::mhrw, Method::usde,    Method::beta_mhrw,     Method::balanced, Method::nbrw,
    Method::bfs,       Method::srw,  Method::uniform, Method::reselect_mhrw, Method::survey};
constexpr int most_restarts = 25;

struct Mishaps {
  int crashes = 0;
  int failed_writes = 0;
  int false_spells = 0;
  int partial_outages = 0;
  int renamings = 0;
  int waves_of_opt_outs = 0;
  std::int64_t server_faults = 0;
  Duration time{0};
};

// What befalls the server in mid-crawl, once the cache holds something to test it with.
class Upheavals final : public WorldWrapper {
 public:
  Upheavals(Rig& rig, std::uint64_t seed, Mishaps& mishaps)
      : WorldWrapper(rig.world),
        rig_(rig),
        rng_(seed, 3, 0),
        mishaps_(mishaps),
        rate_(0.1 * rng_.unit()),
        may_opt_out_(rng_.below(6) == 0) {}

  void send(Ticket ticket, const HttpRequest& request) override {
    if (now().steady > calm_from_ && ++calm_requests_ > least_calm_requests && rng_.unit() < rate_ && is_under_way())
      strike();
    WorldWrapper::send(ticket, request);
  }

  // Gitea's lists do not name their owners, so a swap in mid-run can pass there for a change of counts.
  void while_down() {
    if (rng_.below(8) == 0 && is_under_way()) rename("swapped");
  }
  const std::string& history() const { return history_; }
  bool has_opt_outs() const { return has_opt_outs_; }

 private:
  static constexpr int least_calm_requests = 20;

  bool is_under_way() const {
    const char* lists = "SELECT count(DISTINCT direction) = 2 FROM list WHERE outcome = 0 AND length > 0";
    const bool has_visits = rig_.number("SELECT count(*) FROM visit_block") > 0;
    return has_visits && (rig_.config.walk.method == Method::uniform || rig_.number(lists) == 1);
  }

  void change(const MockOptions& options) {
    rig_.world.change(options);
    history_ += fmt::format("; after {} requests, {}", rig_.world.tally().requests, options);
  }

  void rename(const char* how) {
    change({{how, fmt::to_string(rng_.unit())}});
    ++mishaps_.renamings;
  }

  std::string spell_of(std::uint64_t seconds) {
    calm_from_ = now().steady + std::chrono::seconds{seconds};
    calm_requests_ = 0;
    return fmt::format("0:{}", seconds);
  }

  void strike() {
    constexpr std::array kinds{"missing", "zero_counts", "empty_lists", "short_lists", "empty_register"};
    const std::uint64_t event = rng_.below(kinds.size() + 3);
    if (event < kinds.size()) {
      change({{"false_spell", spell_of(40 + rng_.below(rng_.below(2) == 0 ? 100 : 10'000))},
              {"false_kind", kinds.at(event)}});
      ++mishaps_.false_spells;
    } else if (event == kinds.size() && !std::exchange(had_partial_outage_, true)) {
      // No longer than an account that fails alone is waited for.
      change(
          {{"partial_outage", spell_of(1 + rng_.below(1500))}, {"partial_share", fmt::to_string(0.2 * rng_.unit())}});
      ++mishaps_.partial_outages;
    } else if (may_opt_out_ && !std::exchange(has_opt_outs_, true)) {
      change({{"opted_out", "0.2"}});
      ++mishaps_.waves_of_opt_outs;
    } else {
      rename(rig_.config.network.api == "gitea" || rng_.below(2) == 0 ? "renamed" : "swapped");
    }
  }

  Rig& rig_;
  Rng rng_;
  Mishaps& mishaps_;
  std::string history_;
  double rate_;
  bool may_opt_out_;
  bool has_opt_outs_ = false;
  bool had_partial_outage_ = false;
  SteadyTime calm_from_;
  int calm_requests_ = least_calm_requests;
};

// The faults of the client's own machine. They stop after `most_restarts`.
class Chaos final : public WorldWrapper {
 public:
  Chaos(World& world, Rng& rng)
      : WorldWrapper(world), rng_(rng), crash_rate_(0.02 * rng.unit()), refusal_rate_(0.1 * rng.unit()) {}

  Now now() const override { return {WorldWrapper::now().steady, WorldWrapper::now().wall + clock_error_}; }

  void send(Ticket ticket, const HttpRequest& request) override {
    if (crashes_now()) throw Crash{};
    if (!strikes(refusal_rate_)) return WorldWrapper::send(ticket, request);
    refused_.push_back({.ticket = ticket, .kind = Arrival::Kind::never_sent, .problem = "refused"});
  }

  std::vector<Arrival> wait(SteadyTime deadline) override {
    if (strikes(0.01)) clock_error_ = std::chrono::minutes{static_cast<std::int64_t>(rng_.below(2880)) - 1440};
    if (strikes(crash_rate_ / 2)) failing_writes_ = 1 + rng_.below(60);
    auto arrivals = refused_.empty() ? WorldWrapper::wait(deadline) : std::exchange(refused_, {});
    if (crashes_now()) throw Crash{};
    return arrivals;
  }

  bool crashes_now() { return strikes(crash_rate_); }
  // As a database browser would, for a moment.
  void meddle_with_lock(const std::filesystem::path& database) {
    if (browser_ && rng_.below(3) == 0) {
      browser_.reset();
    } else if (!browser_ && failing_writes_ == 0 && strikes(crash_rate_ / 2)) {
      browser_.emplace(open_database(database, Access::write)).exec("BEGIN IMMEDIATE");
    }
  }
  bool write_fails() {
    if (failing_writes_ == 0) return false;
    --failing_writes_;
    return true;
  }
  void mend_disk() { failing_writes_ = 0; }
  void restart() {
    refused_.clear();
    browser_.reset();
    failing_writes_ = 0;
    ++restarts_;
  }
  int restarts() const { return restarts_; }

 private:
  bool strikes(double rate) { return restarts_ < most_restarts && rng_.unit() < rate; }

  Rng& rng_;
  double crash_rate_;
  double refusal_rate_;
  Duration clock_error_{0};
  std::vector<Arrival> refused_;
  std::optional<SQLite::Database> browser_;
  std::uint64_t failing_writes_ = 0;
  int restarts_ = 0;
};

void choose_crawl(Config& config, std::uint64_t seed) {
  Rng rng(seed, 1, 0);
  config.random_seed = seed;
  config.walk.method = simulated_methods[seed / simulated_apis.size() % simulated_methods.size()];
  if (config.network.api == "mastodon" && config.walk.method == Method::uniform) config.walk.method = Method::mhrw;
  const std::string& api = config.network.api;
  const bool has_register = api != "twitter" && api != "mastodon" && api != "mock";
  if (!has_register && config.walk.method == Method::survey) config.walk.method = Method::automatic;
  config.walk.walkers = 1 + rng.below(6);
  config.walk.max_degree = rng.below(2) == 0 ? 100 : no_degree_limit;
  config.walk.tuning = {.cost_reduction = rng.below(3) > 0,
                        .known_degrees = rng.below(2) == 0 ? KnownDegrees::live : KnownDegrees::epochs,
                        .warmup = 5};
  if (config.network.api == "github" && rng.below(2) == 0) config.network.token.clear();
  if (config.network.api == "twitter" || config.network.api == "weibo") config.id_ranges = {{1, 500}};
  if (rng.below(4) == 0) config.seeds.clear();
  const auto amount = static_cast<std::int64_t>(rng.below(150));
  switch (rng.below(6)) {
    case 0:
      config.budget.requests = 100 + amount;
      break;
    case 1:
      config.budget.queries = 40 + amount;
      break;
    case 2:
      config.budget.records = 1500 + 10 * amount;
      break;
    default:
      config.budget.steps = 15 + amount / 6;
  }
  // A survey's step is a block, of which this network has few.
  const bool surveys = has_register && (config.walk.method == Method::automatic || is_survey(config.walk.method));
  if (surveys && config.budget.steps) config.budget.steps = 2 + amount / 15;
  if (config.network.api == "twitter" && !config.budget.steps)
    config.budget.money = Money{10'000} * (900 + 20 * amount);
}

MockOptions choose_network(const std::string& api, std::uint64_t seed) {
  Rng rng(seed, 2, 0);
  MockOptions options{{"short_pages", rng.below(2) == 0 ? "0" : "0.3"}};
  // Gitea reports no quota, so no client could keep to one.
  if (api != "gitea") options["quota"] = fmt::to_string(40 + rng.below(100));
  return options;
}

MockOptions with_faults(MockOptions options, Rng& rng) {
  options.insert({{"faults", fmt::to_string(0.25 * rng.unit())},
                  {"fault_seed", fmt::to_string(rng.below(1'000'000))},
                  {"faults_for", fmt::to_string(21 * 86400)},
                  {"latency", fmt::to_string(rng.below(400))},
                  {"jitter", fmt::to_string(rng.below(2000))},
                  {"clock_skew", fmt::to_string(static_cast<int>(rng.below(20000)) - 10000)}});
  if (rng.below(3) == 0) options["outage"] = fmt::format("{}:{}", 20 + rng.below(4000), rng.below(30000));
  return options;
}

CrawlStatus run_through_chaos(Rig& rig, Upheavals& upheavals, Rng& rng, Mishaps& mishaps) {
  Chaos chaos(upheavals, rng);
  const FailingDisk disk([&] {
    const bool fails = chaos.write_fails();
    mishaps.failed_writes += fails ? 1 : 0;
    return fails;
  });
  const auto crash_before_commits = [&](CrawlFile& file) {
    sqlite3_commit_hook(
        file.db.getHandle(), [](void* self) { return static_cast<Chaos*>(self)->crashes_now() ? 1 : 0; }, &chaos);
  };
  rig.attend = [&](Crawl&) { chaos.meddle_with_lock(rig.config.database); };
  for (; chaos.restarts() <= most_restarts; chaos.restart()) {
    try {
      const CrawlStatus status = rig.run(&chaos, crash_before_commits);
      if (status.state != CrawlStatus::State::needs_person || !status.reason.starts_with("cannot write")) return status;
    } catch (const Crash&) {
      ++mishaps.crashes;
    } catch (const SQLite::Exception& error) {
      if (error.getExtendedErrorCode() != SQLITE_CONSTRAINT_COMMITHOOK) throw;
      ++mishaps.crashes;
    }
    rig.world.drop_replies();
    chaos.mend_disk();
    upheavals.while_down();
    const Duration downtime = rng.below(3) == 0 ? std::chrono::hours{rng.below(24 * 7)} : Duration{rng.below(5000)};
    rig.world.wait(rig.world.now().steady + downtime);
  }
  return {.state = CrawlStatus::State::failed, .reason = "it did not finish once the faults had stopped"};
}

void expect_within_limits(const Rig& rig) {
  const Tally served = rig.world.tally();
  const Spending costs = rig.costs();
  const Budget& budget = rig.config.budget;
  EXPECT_EQ(served.over_quota, 0);
  EXPECT_LE(served.requests, costs.requests);
  EXPECT_LE(served.records, costs.records);
  EXPECT_LE(served.money, costs.money);
  EXPECT_LE(costs.requests, budget.requests.value_or(costs.requests));
  EXPECT_LE(costs.queries, budget.queries.value_or(costs.queries));
  EXPECT_LE(costs.records, budget.records.value_or(costs.records));
  EXPECT_LE(costs.money, budget.money.value_or(costs.money));
}

void simulate_seed(std::uint64_t seed, Mishaps& mishaps) {
  Rng rng(seed);
  const std::string api = simulated_apis[seed % simulated_apis.size()];
  const bool tidy = rng.below(2) == 0;
  const auto graph = generated(fmt::format("social:400,degree=14,seed={},untidy={}", seed, tidy ? 0 : 0.1));
  Rig calm(api, graph, choose_network(api, seed));
  Rig rough(api, graph, with_faults(choose_network(api, seed), rng));
  choose_crawl(calm.config, seed);
  choose_crawl(rough.config, seed);
  Upheavals upheavals(rough, seed, mishaps);
  SCOPED_TRACE(fmt::format("seed {}: {} on {}", seed, name_of(calm.config.walk.method), api));

  try {
    const CrawlStatus calm_end = calm.run();
    ASSERT_EQ(calm_end.state, CrawlStatus::State::finished) << calm_end.reason;
    const SteadyTime began = rough.world.now().steady;
    const CrawlStatus rough_end = run_through_chaos(rough, upheavals, rng, mishaps);
    ASSERT_EQ(rough_end.state, CrawlStatus::State::finished) << rough_end.reason;
    mishaps.time += rough.world.now().steady - began;
  } catch (const std::exception& error) {
    FAIL() << error.what();
  }
  mishaps.server_faults += rough.world.tally().faults;
  expect_within_limits(calm);
  expect_within_limits(rough);
  EXPECT_EQ(calm.costs().requests, calm.world.tally().requests);
  EXPECT_EQ(calm.costs().records, calm.world.tally().records);

  // Opt-outs change the network, and with it the visits.
  if (upheavals.has_opt_outs()) {
    refresh_findings(rough.config.database);
    EXPECT_EQ(rough.number("SELECT coalesce(abs(sum(weight) - 1) < 1e-9 AND min(weight) >= 0, 1) FROM sample"), 1);
    EXPECT_EQ(rough.number("SELECT count(*) FROM page JOIN account a ON a.key = page.account WHERE a.id IS NULL"), 0);
    return;
  }
  auto expected = calm.visits();
  auto found = rough.visits();
  if (!calm.config.budget.steps) {
    expected.resize(std::min(expected.size(), found.size()));
    found.resize(expected.size());
  }
  EXPECT_EQ(found.size(), expected.size()) << upheavals.history();
  const auto [one, other] = std::ranges::mismatch(found, expected);
  if (one != found.end() && other != expected.end())
    ADD_FAILURE() << *one << " is not " << *other << upheavals.history();
}

TEST(Simulation, FaultsChangeNoVisitAndPassNoLimit) {
  const char* chosen = std::getenv("SAUNTER_SIMULATION_SEEDS");
  const std::string_view range = chosen != nullptr ? chosen : "0-76";
  const std::uint64_t first = parse_whole(range.substr(0, range.find('-'))).value();
  const std::uint64_t last = parse_whole(range.substr(range.find('-') + 1)).value();
  Mishaps mishaps;
  for (std::uint64_t seed = first; seed <= last; ++seed) simulate_seed(seed, mishaps);
  fmt::print("{} crawls over {}: {} crashes, {} failed writes, {} faults of the server\n", last - first + 1,
             duration_text(mishaps.time), mishaps.crashes, mishaps.failed_writes, mishaps.server_faults);
  fmt::print("{} false spells, {} partial outages, {} renamings, {} waves of opt-outs\n", mishaps.false_spells,
             mishaps.partial_outages, mishaps.renamings, mishaps.waves_of_opt_outs);
  if (chosen != nullptr) return;
  for (const int count : {mishaps.false_spells, mishaps.partial_outages, mishaps.renamings, mishaps.waves_of_opt_outs})
    EXPECT_GT(count, 0);
  EXPECT_GT(mishaps.crashes, 0);
  EXPECT_GT(mishaps.failed_writes, 0);
  EXPECT_GT(mishaps.server_faults, 0);
}

}  // namespace
}  // namespace saunter::rig
