#include "lab/compare/choices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "adapters/adapter.hpp"
#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "config/files/text_file.hpp"
#include "config/settings/keys.hpp"
#include "results/render/output_file.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter::comparison {
namespace {

constexpr std::array<std::string_view, 10> tunable_keys{
    "walkers", "max_degree", "burn_in", "cost_reduction", "known_degrees", "phi", "beta", "warmup", "delta", "gamma"};

std::pair<std::string, std::string> key_and_value(std::string_view assignment, const std::string& origin) {
  const std::size_t equals = assignment.find('=');
  std::string key{assignment.substr(0, equals)};
  if (key.starts_with("walk.")) key.erase(0, 5);
  if (equals == std::string::npos || std::ranges::find(tunable_keys, key) == tunable_keys.end()) {
    throw UsageError(fmt::format("{}: expected KEY=VALUE, found {}; the keys are {}", origin, shown(assignment),
                                 fmt::join(tunable_keys, ", ")));
  }
  return {key, std::string{assignment.substr(equals + 1)}};
}

// Through the config's own readers, so that a value means the same and has the same limits.
void set_walk_key(const std::string& key, const std::string& value, const std::string& origin, Config& config) {
  const Setting setting = parse_bare_value(value, {.key = "walk." + key, .origin = origin});
  std::ranges::find(config_keys(), setting.key, &ConfigKey::name)->read(setting, config);
}

void assign_all(const auto& assignments, const std::string& origin, Config& config) {
  for (const std::string_view assignment : assignments) {
    const auto [key, value] = key_and_value(assignment, origin);
    set_walk_key(key, value, origin, config);
  }
}

bool uses_key(const WalkSettings& settings, std::string_view key) {
  if (key == "phi") return reduces_costs(settings.method, settings.tuning);
  const auto is_own_key = [&](const WalkDescriptor& walk) { return walk.has_key(key); };
  return is_own_key(descriptor_of(settings.method)) || std::ranges::none_of(all_descriptors(), is_own_key);
}

void add_swept(const std::string& name, Config config, const std::string& values, Study& study) {
  const std::string& key = study.swept_parameter;
  std::map<double, std::string> ascending;
  for (const std::string_view value : pieces_of(values, ",")) {
    const auto number = parse_number(value);
    if (!number) throw UsageError(fmt::format("--sweep takes numbers, as in beta=0,0.5,1; found {}", shown(value)));
    ascending.emplace(*number, value);
  }
  for (const auto& [number, value] : ascending) {
    set_walk_key(key, value, "--sweep", config);
    study.contenders.push_back({fmt::format("{}:{}={}", name, key, value), config.walk, name, number});
  }
}

}  // namespace

void add_contenders(const Lineup& lineup, Study& study) {
  std::string values;
  if (!lineup.sweep.empty()) std::tie(study.swept_parameter, values) = key_and_value(lineup.sweep, "--sweep");
  for (const std::string_view method : pieces_of(lineup.methods, ",")) {
    const std::string name{method};
    if (std::ranges::count(study.contenders, name, &Contender::family) > 0) continue;
    const auto parts = pieces_of(name, ":");
    Config config;
    set_walk_key("method", std::string{parts.empty() ? "" : parts.front()}, "--methods", config);
    assign_all(lineup.settings, "--set", config);
    assign_all(std::span{parts}.subspan(1), "--methods", config);
    if (is_survey(config.walk.method) && !study.costs.register_costs.exists()) {
      throw UsageError(fmt::format("the {} API has no register to survey; try --api bluesky", study.api));
    }
    if (!lineup.sweep.empty() && uses_key(config.walk, study.swept_parameter)) {
      add_swept(name, config, values, study);
    } else {
      study.contenders.push_back({name, config.walk, name});
    }
  }
  if (study.contenders.empty()) throw UsageError("--methods names no method");
  const auto is_swept = [](const Contender& contender) { return contender.swept.has_value(); };
  if (!lineup.sweep.empty() && std::ranges::none_of(study.contenders, is_swept)) {
    throw UsageError(fmt::format("--sweep needs values, and a method that uses {}", study.swept_parameter));
  }
}

void set_api(const std::string& api, Study& study) {
  const NetworkInfo& network = network_named(ascii_lower(api));
  // The adapter is asked only for its traits, so no request goes to this address.
  AdapterSettings settings{.url = network.default_url.empty() ? "https://example.invalid" : ""};
  if (network.needs_token || network.api == "github") settings.token = "unused";
  study.api = network.api;
  const Traits traits = network.make(settings)->traits();
  study.costs = traits.costs;
  study.can_draw = traits.draws == Draws::by_default;
}

std::string short_graph_name(const std::string& graph) {
  std::filesystem::path path = std::filesystem::absolute(graph).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  return path.filename().string();
}

void check_writable(const std::filesystem::path& file, std::string_view opening) {
  if (file == "-" || std::filesystem::is_other(file)) return;
  const OutputFile never_finished{file, {}};
  refuse_to_overwrite(file, opening);
}

}  // namespace saunter::comparison
