#include "daemon/crawl/fixed_settings.hpp"

#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "base/errors.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/erasure/erasure.hpp"
#include "storage/erasure/id_hasher.hpp"
#include "storage/schema/schema.hpp"
#include "storage/schema/views.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

using FixedSettings = std::map<std::string, std::string>;

// What decides whether cached responses apply.
FixedSettings network_settings(const Config& config) {
  const bool real = !config.mock && !is_loopback(config.network.url);
  const std::filesystem::path graph = config.mock ? config.mock->graph : "";
  return {{"network.api", config.network.api},
          {"network.url", real ? "a real service" : "a mock on this machine"},
          {"network.fields", fmt::format("[{}]", fmt::join(config.network.fields, ", "))},
          {"mock.graph", config.mock ? (graph / "").parent_path().filename().string() : "none"},
          {"mock.mutual", fmt::to_string(config.mock && config.mock->mutual)}};
}

FixedSettings walk_settings(const Config& config, const NetworkSetup& setup, const IdHasher& hash_id) {
  std::string seeds;
  for (const Seed& seed : setup.seeds) {
    seeds += fmt::format("{}{}\n", seed.reference.kind == Reference::Kind::handle ? "@" : "", seed.reference.text);
  }
  const Tuning& tuning = config.walk.tuning;
  return {
      {"walk.method", std::string{name_of(config.walk.method)}},
      {"walk.seeds", seeds.empty() ? "none" : fmt::format("{} with hash {:016x}", setup.seeds.size(), hash_id(seeds))},
      {"walk.id_ranges", fmt::format("{}", config.id_ranges)},
      {"walk.cost_reduction", fmt::to_string(tuning.cost_reduction)},
      {"walk.known_degrees", tuning.known_degrees == KnownDegrees::live ? "live" : "epochs"},
      {"walk.phi", fmt::to_string(tuning.phi)},
      {"walk.beta", fmt::to_string(tuning.beta)},
      {"walk.warmup", fmt::to_string(tuning.warmup)},
      {"walk.delta", fmt::to_string(tuning.delta)},
      {"walk.gamma", fmt::to_string(tuning.gamma)}};
}

FixedSettings stored_settings(const CrawlRecord& record) {
  return nlohmann::json::parse(record.settings).get<FixedSettings>();
}

void refuse_changes(const FixedSettings& stored, const FixedSettings& given, const Config& config,
                    const std::filesystem::path& database, std::string_view fix) {
  for (const auto& [key, value] : given) {
    const auto before = stored.find(key);
    if (before == stored.end() || before->second == value) continue;
    throw UsageError(fmt::format("{}: {} cannot change within a crawl: {} has {}, and the config {}; {}",
                                 config.origin(key), key, database.filename().string(), before->second, value, fix));
  }
}

// These are chosen where the config leaves them out, so it can only contradict them by giving them.
void refuse_other_choices(const Plan& plan, const Config& config, std::string_view fix) {
  const auto check = [&](const std::string& key, const auto& chosen, const auto& given) {
    if (!given) return;
    refuse_changes({{key, fmt::to_string(chosen)}}, {{key, fmt::to_string(*given)}}, config, config.database, fix);
  };
  if (!is_survey(plan.method)) check("walk.walkers", plan.walkers, config.walk.walkers);
  check("walk.max_degree", plan.max_degree, config.walk.max_degree);
  if (!is_survey(plan.method)) check("walk.burn_in", plan.burn_in, config.walk.burn_in);
  check("walk.random_seed", plan.random_seed, config.random_seed);
}

// Below 2^53, so that every tool that reads it back keeps it exact.
std::uint64_t fresh_random_seed() {
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>{1, (1ULL << 53) - 1}(entropy);
}

}  // namespace

Circumstances circumstances_of(const CrawlRecord& record, const NetworkSetup& setup, const Traits& traits,
                               WallTime now) {
  Circumstances circumstances{.costs = setup.costs,
                              .budget = record.budget,
                              .seeds = setup.seeds.size(),
                              .random_seed = record.plan.random_seed,
                              .can_draw = traits.draws == Draws::by_default};
  if (record.budget.until) circumstances.time_allowed = std::max(*record.budget.until - now, Duration{0});
  return circumstances;
}

void plan_crawl(CrawlRecord& record, const Config& config, const NetworkSetup& setup, const Traits& traits,
                WallTime now) {
  record.budget = config.budget;
  record.plan = make_plan(config.walk, circumstances_of(record, setup, traits, now));
  record.plan.uniform_starts &= traits.draws != Draws::seeds_only;
  const NetworkInfo& network = network_named(config.network.api);
  record.population = descriptor_of(record.plan.method).follows_ties ? network.population : network.everyone;
}

CrawlRecord settle_record(CrawlFile& file, const Config& config, const NetworkSetup& setup, WallTime now) {
  SQLite::Database& db = file.db;
  WriteTransaction transaction(db);
  const auto old = read_crawl_record(db);
  const FixedSettings before = old ? stored_settings(*old) : FixedSettings{};
  FixedSettings settings = network_settings(config);
  if (file.has_accounts()) {
    refuse_changes(before, settings, config, config.database, "set it back, or set another `database`");
  } else {
    file.drop_probes();
  }
  settings.merge(walk_settings(config, setup, IdHasher(db)));

  CrawlRecord record = old.value_or(CrawlRecord{.created_at = now});
  if (old && count_visits(db) > 0) {
    const std::string fix = fmt::format("set it back, or start a crawl in another `database` with --reuse {}",
                                        config.database.filename().string());
    if (!descriptor_of(record.plan.method).follows_ties || may_have_erased_a_seed(db)) settings.erase("walk.seeds");
    // What `auto` chose may be named.
    if (config.walk.method == record.plan.method) settings.erase("walk.method");
    refuse_changes(before, settings, config, config.database, fix);
    refuse_other_choices(record.plan, config, fix);
    check_same_api(record.plan, setup.adapter->traits());
  } else {
    if (old && before.at("walk.seeds") != settings.at("walk.seeds")) file.drop_seeds();
    record.plan.random_seed = config.random_seed.value_or(old ? old->plan.random_seed : fresh_random_seed());
    plan_crawl(record, config, setup, setup.adapter->traits(), now);
    record.api = config.network.api;
    record.simulated = config.mock.has_value();
    record.fields = config.network.fields;
    record.settings = nlohmann::json(settings).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  // Once anything is cached, only `confirm_address` changes it.
  if (!file.has_accounts()) {
    record.url = config.network.url;
  } else if (auto url = file.take_reused_url()) {
    record.url = std::move(*url);
  }
  record.costs = setup.costs;
  record.budget = config.budget;
  write_crawl_record(db, record);
  create_views(db);
  drop_id_index(db);
  transaction.commit();
  return record;
}

void check_same_api(const Plan& plan, const Traits& traits) {
  if (plan.lists_carry_counts == traits.costs.lists_carry_counts) return;
  throw UsageError(
      plan.lists_carry_counts
          ? "this crawl began with a token, and cannot go on without; set network.token_file, or SAUNTER_TOKEN"
          : "this crawl began without a token, and one would change how follows are counted; leave it out, or start a "
            "crawl in another `database`");
}

void check_reusable(const std::filesystem::path& old, const Config& config) {
  const auto record = read_crawl_record(open_database(old, Access::read));
  if (!record) throw UsageError(fmt::format("{} holds no crawl to reuse", old.string()));
  refuse_changes(stored_settings(*record), network_settings(config), config, old, "its responses cannot be reused");
}

}  // namespace saunter
