#include "daemon/service/checkup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "daemon/crawl/address_check.hpp"
#include "daemon/crawl/fixed_settings.hpp"
#include "daemon/crawl/forecast.hpp"
#include "daemon/crawl/register_trial.hpp"
#include "daemon/crawl/seeding.hpp"
#include "daemon/io/real_clock.hpp"
#include "daemon/io/signals.hpp"
#include "daemon/service/announcer.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/erasure/erasure.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

constexpr int failures_that_end_a_check = 4;
constexpr std::int64_t least_seeds_tried = 8;
constexpr std::int64_t least_free_bytes = 10'000'000;

std::int64_t free_bytes_beside(const std::filesystem::path& file) {
  return static_cast<std::int64_t>(std::filesystem::space(std::filesystem::absolute(file).parent_path()).available);
}

// As many as a fiftieth of the budget pays for. The crawl may never need the others.
std::span<const Seed> seeds_to_try(std::span<const Seed> seeds, const Budget& budget, const CostModel& costs) {
  std::int64_t most = std::min(budget.records.value_or(INT64_MAX), budget.queries.value_or(INT64_MAX));
  most = std::min(most, budget.requests.value_or(INT64_MAX));
  if (budget.money && costs.price_per_record > Money{})
    most = std::min(most, budget.money->micros / costs.price_per_record.micros);
  return seeds.first(std::min(seeds.size(), static_cast<std::size_t>(std::max(most / 50, least_seeds_tried))));
}

AccountKey account_to_try(Fetcher& fetcher, FetchLoop& loop, const NetworkSetup& setup, const Budget& budget,
                          const Passed& passed) {
  if (const auto seeds = seeds_to_try(setup.seeds, budget, setup.costs); !seeds.empty()) {
    const auto resolved = Seeder(fetcher, loop).resolve_seeds(seeds);
    const std::size_t untried = setup.seeds.size() - seeds.size();
    passed("seeds",
           fmt::format("{} found{}", resolved.size(),
                       untried == 0 ? "" : fmt::format("; {} more were not looked up, to spare the budget", untried)));
    return resolved.front().first;
  }
  AskingGraph graph(fetcher, loop);
  for (std::uint64_t number = 0;; ++number) {
    const AccountKey drawn = graph.insist([&] { return graph.draw(number); });
    if (graph.profile(drawn)->state != AccountState::ok || graph.profile(drawn)->degree == 0) continue;
    passed("seeds", "none given, and they can be drawn at random");
    return drawn;
  }
}

void check_network(Fetcher& fetcher, FetchLoop& loop, const Config& config, CrawlSite& site, CrawlRecord& record,
                   const Passed& passed) {
  fetcher.set_phase("check");
  const Spending before = fetcher.spent();
  auto account = try_register(fetcher, loop, config, site.setup, record, site.world->now().wall);
  if (is_survey(record.plan.method)) {
    passed("register", "it can be read, so the survey needs no seeds");
  } else if (count_visits(site.file->db) == 0 || !may_have_erased_a_seed(site.file->db)) {
    account = account_to_try(fetcher, loop, site.setup, config.budget, passed);
  }
  if (account) Seeder(fetcher, loop).prove_lists_readable(*account);
  // The cache proves nothing about today's token.
  if (fetcher.spent().requests == before.requests) {
    loop.fetch({need_canaries()});
    if (!fetcher.last_fault().empty()) throw Halt(CrawlStatus::State::failed, fetcher.last_fault());
  }
  const Spending& after = fetcher.spent();
  passed("network", fmt::format("profiles and other accounts' lists can be read; that took {} requests and {}",
                                after.requests - before.requests, money_text(after.money - before.money)));
}

Document forecast_from_pilot(CrawlSite& site, Fetcher& fetcher, FetchLoop& loop, const CrawlRecord& record,
                             std::int64_t requests) {
  const SteadyTime started = site.world->now().steady;
  const std::int64_t before = fetcher.spent().requests;
  const PilotResult pilot = run_pilot(fetcher, loop, record.plan, site.setup.seeds, requests);
  const Now now = site.world->now();
  const ForecastBasis basis{
      .budget = record.budget,
      .costs = record.costs,
      .now = now.wall,
      .time_for_a_request = (now.steady - started) / std::max<std::int64_t>(pilot.spent.requests - before, 1),
      .database_bytes = site.file->bytes(),
      .free_bytes = free_bytes_beside(site.file->path)};
  return {"Forecast", forecast_blocks(pilot, basis)};
}

}  // namespace

std::optional<Document> check_crawl(CrawlSite& site, const Config& config, std::optional<std::uint64_t> pilot,
                                    const Passed& passed) {
  CrawlRecord record = settle_record(*site.file, config, site.setup, site.world->now().wall);
  passed("config",
         fmt::format("{} on {}{}", name_of(record.plan.method), record.api,
                     is_survey(record.plan.method) ? "" : fmt::format(", with {} walkers", record.plan.walkers)));
  const std::int64_t free_bytes = free_bytes_beside(config.database);
  if (free_bytes < least_free_bytes)
    throw NeedsPerson("the database's disk is almost full; make room, or move `database`");
  passed("disk",
         fmt::format("{} can be written; {} MB free", config.database.string(), count_text(free_bytes / 1'000'000)));

  Logbook logbook(site.file->db);
  Fetcher fetcher(*site.file, logbook, *site.world, config, site.setup, record.plan, failures_that_end_a_check);
  Announcer announcer(real_now().steady);
  FetchLoop loop(fetcher, [&] {
    if (stop_is_asked()) fetcher.stop();
    if (!announcer.is_due(real_now().steady)) return;
    const std::string& reason = fetcher.pause().reason;
    announcer.announce(fmt::format("{} requests{}{}", fetcher.spent().requests, reason.empty() ? "" : "; ", reason),
                       real_now().steady);
  });
  confirm_address(*site.file, fetcher, loop, config, record);
  const std::int64_t records_before = fetcher.spent().records;
  fetcher.set_budget(with_a_tenth_to_spend(config.budget, fetcher.spent()));
  try {
    check_network(fetcher, loop, config, site, record, passed);
  } catch (const Halt& halt) {
    const std::string_view reason = halt.what();
    const bool is_cap = reason.starts_with("budget.money") || reason.starts_with("budget.records");
    if (!is_cap || fetcher.spent().records == records_before) throw;
    passed("network", "it answers, but a tenth of the budget was too little to try everything");
    fetcher.follow(record.plan);
  }
  fetcher.set_budget(config.budget);
  std::optional<Document> forecast;
  if (pilot) forecast = forecast_from_pilot(site, fetcher, loop, record, static_cast<std::int64_t>(*pilot));
  if (read_crawl_status(site.file->db).value_or(CrawlStatus{}).state == CrawlStatus::State::finished) site.file->seal();
  return forecast;
}

}  // namespace saunter
