#include <fmt/core.h>

#include "base/errors.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/crawl/fixed_settings.hpp"
#include "daemon/crawl/forecast.hpp"
#include "daemon/crawl/seeding.hpp"
#include "daemon/io/real_clock.hpp"
#include "daemon/io/signals.hpp"
#include "daemon/service/announcer.hpp"
#include "daemon/service/crawl_site.hpp"
#include "daemon/service/service.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

constexpr int failures_that_end_a_check = 4;
constexpr std::int64_t least_free_bytes = 10'000'000;

void passed(std::string_view what, const std::string& finding) { fmt::print("ok  {:<8} {}\n", what, finding); }

std::int64_t free_bytes_beside(const std::filesystem::path& file) {
  return static_cast<std::int64_t>(std::filesystem::space(std::filesystem::absolute(file).parent_path()).available);
}

AccountKey account_to_try(Fetcher& fetcher, std::span<const Seed> seeds) {
  if (!seeds.empty()) {
    const auto resolved = resolve_seeds(fetcher, seeds);
    passed("seeds", fmt::format("{} found", resolved.size()));
    return resolved.front().first;
  }
  AskingGraph graph(fetcher);
  for (std::uint64_t place = 0;; ++place) {
    const AccountKey drawn = graph.insist([&] { return graph.draw(place); });
    if (graph.profile(drawn)->state != AccountState::ok || graph.profile(drawn)->degree == 0) continue;
    passed("seeds", "none given, and they can be drawn at random");
    return drawn;
  }
}

void check_network(Fetcher& fetcher, std::span<const Seed> seeds) {
  fetcher.ledger.set_phase("check");
  const Spending before = fetcher.ledger.total();
  const AccountKey account = account_to_try(fetcher, seeds);
  prove_lists_readable(fetcher, account);
  // The cache proves nothing about today's token.
  if (fetcher.ledger.total().requests == before.requests) {
    fetcher.fetch({.canaries = true});
    if (!fetcher.scheduler.last_fault().empty()) throw Halt(CrawlStatus::State::failed, fetcher.scheduler.last_fault());
  }
  const Spending& after = fetcher.ledger.total();
  passed("network", fmt::format("profiles and other accounts' lists can be read; that took {} requests and {}",
                                after.requests - before.requests, money_text(after.money - before.money)));
}

void forecast_from_pilot(CrawlSite& site, Fetcher& fetcher, const CrawlRecord& record, std::int64_t requests) {
  const SteadyTime started = site.world->now().steady;
  const std::int64_t before = fetcher.ledger.total().requests;
  const PilotResult pilot = run_pilot(fetcher, record.plan, site.setup.seeds, requests);
  const Now now = site.world->now();
  const ForecastBasis basis{
      .budget = record.budget,
      .costs = record.costs,
      .now = now.wall,
      .time_for_a_request = (now.steady - started) / std::max<std::int64_t>(pilot.spent.requests - before, 1),
      .database_bytes =
          site.file->db.execAndGet("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").getInt64(),
      .free_bytes = free_bytes_beside(site.file->path)};
  fmt::print("\n{}", plain_text(Document{"Forecast", forecast_blocks(pilot, basis)}));
}

void check_site(CrawlSite& site, const Config& config, std::optional<std::uint64_t> pilot) {
  const CrawlRecord record = settle_record(*site.file, config, site.setup, site.world->now().wall);
  passed("config",
         fmt::format("{} on {}, with {} walkers", name_of(record.plan.method), record.api, record.plan.walkers));
  const std::int64_t free_bytes = free_bytes_beside(config.database);
  if (free_bytes < least_free_bytes)
    throw NeedsPerson("the database's disk is almost full; make room, or move `database`");
  passed("disk",
         fmt::format("{} can be written; {} MB free", config.database.string(), count_text(free_bytes / 1'000'000)));

  Fetcher fetcher(*site.file, *site.world, config, site.setup, record.plan, failures_that_end_a_check);
  Announcer announcer(real_now().steady);
  fetcher.attend = [&] {
    if (stop_is_asked()) fetcher.stop();
    if (!announcer.is_due(real_now().steady)) return;
    const std::string& reason = fetcher.scheduler.pause().reason;
    announcer.announce(
        fmt::format("{} requests{}{}", fetcher.ledger.total().requests, reason.empty() ? "" : "; ", reason),
        real_now().steady);
  };
  check_network(fetcher, site.setup.seeds);
  if (pilot) forecast_from_pilot(site, fetcher, record, static_cast<std::int64_t>(*pilot));
}

int check_config(const Arguments& arguments) {
  const auto pilot = arguments.whole("--pilot", 1, 1'000'000'000);
  EventLoop loop;
  loop.wake_on(catch_signals());
  const Config config = load_config(arguments.text("CONFIG"), arguments.all("--set"));
  CrawlSite site(config, loop, std::nullopt);
  try {
    check_site(site, config, pilot);
  } catch (const Halt& halt) {
    if (halt.state == CrawlStatus::State::finished) throw UsageError(fmt::format("{}; raise it", halt.what()));
    const bool is_fault = halt.state == CrawlStatus::State::failed;
    return exit_status_after(
        halt.state,
        fmt::format("{}{}", halt.what(), is_fault ? "; check network.url, any proxy and the connection" : ""));
  }
  if (read_crawl_status(site.file->db).value_or(CrawlStatus{}).state == CrawlStatus::State::finished) site.file->seal();
  return 0;
}

}  // namespace

Command check_command() {
  return {"check",
          "Test the token, endpoints, seeds and disk with a few requests",
          {{"CONFIG", "The crawl's TOML file", Option::Kind::required},
           {"--set", "Override a setting, as KEY=VALUE", Option::Kind::repeated},
           {"--pilot", "Also walk for this many requests, and forecast time, money, disk and precision"}},
          check_config};
}

}  // namespace saunter
