#include "config/settings/config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/faults.hpp"
#include "config/files/account_list.hpp"
#include "config/files/text_file.hpp"
#include "config/settings/keys.hpp"
#include "config/settings/token.hpp"
#include "config/settings/unknown_names.hpp"

namespace saunter {
namespace {

constexpr std::size_t config_file_limit = 4 * mebibyte;
constexpr std::string_view mock_prefix = "mock.";

std::string mock_option_text(const Setting& setting) {
  if (setting.bare) return *setting.bare;
  if (setting.type == Setting::Type::other) setting.reject("a number, a text, true or false");
  if (setting.type != Setting::Type::list) return setting.value;
  std::vector<std::string> parts(setting.items.size());
  std::ranges::transform(setting.items, parts.begin(), mock_option_text);
  return fmt::format("{}", fmt::join(parts, ","));
}

void apply_setting(const Setting& setting, Config& config) {
  config.origins[setting.key] = setting.origin;
  const auto known = std::ranges::find(config_keys(), setting.key, &ConfigKey::name);
  if (known != config_keys().end()) {
    if (known->read != nullptr) known->read(setting, config);
  } else if (setting.key.starts_with(mock_prefix)) {
    config.mock->options[setting.key.substr(mock_prefix.size())] = mock_option_text(setting);
  } else {
    refuse_unknown_key(setting);
  }
}

const Setting* setting_named(const Settings& settings, const std::string& key) {
  const auto found = settings.values.find(key);
  return found == settings.values.end() ? nullptr : &found->second;
}

// Seeds come from one place. Those of --set replace the file's, whichever of the two keys each uses.
void keep_one_source_of_seeds(Settings& settings) {
  const Setting* listed = setting_named(settings, "walk.seeds");
  const Setting* file = setting_named(settings, "walk.seeds_file");
  if (listed == nullptr || file == nullptr) return;
  const bool listed_overrides = listed->origin.starts_with("--set");
  if (listed_overrides == file->origin.starts_with("--set")) {
    file->fail(fmt::format("cannot be used with walk.seeds ({}); keep one of the two", listed->origin));
  }
  settings.values.erase(listed_overrides ? "walk.seeds_file" : "walk.seeds");
}

std::vector<NamedAccount> accounts_in_file(const Setting& setting, const FileReader& read) {
  const std::filesystem::path file = setting.path();
  std::string text;
  try {
    text = read(file, account_file_limit);
  } catch (const UsageError& error) {
    setting.fail(fmt::format("names {}", error.what()));
  }
  return parse_account_list(file.string(), text);
}

void read_named_files(const Settings& settings, const FileReader& read, Config& config) {
  if (const Setting* file = setting_named(settings, "walk.seeds_file")) {
    config.seeds = accounts_in_file(*file, read);
    if (config.seeds.empty()) file->fail(fmt::format("names {}, which lists no accounts", file->path().string()));
  }
  if (const Setting* file = setting_named(settings, "walk.exclude_file")) {
    std::ranges::move(accounts_in_file(*file, read), std::back_inserter(config.excluded));
  }
  if (const Setting* file = setting_named(settings, "network.ca_file")) {
    if (read(file->path(), config_file_limit).find("-----BEGIN") == std::string::npos) {
      file->fail(fmt::format("names {}, which holds no certificate in PEM format", file->path().string()));
    }
  }
  try {
    config.network.token = find_token(setting_named(settings, "network.token_file"), read);
  } catch (const UsageError&) {
    // A config can be rehearsed on a simulated network before its token exists.
    if (!config.mock) throw;
  }
}

void check_required(const Settings& settings, const Config& config) {
  const auto require = [&](bool present, const std::string& section, std::string_view message) {
    const auto found = settings.sections.find(section);
    const std::string origin = found == settings.sections.end() ? config.file.string() : found->second;
    if (!present) throw UsageError(fmt::format("{}: {}", origin, message));
  };
  require(!config.network.api.empty(), "network",
          "network.api is missing; add it under [network], or start from the config that `saunter init` prints");
  require(std::ranges::any_of(settings.values, [](const auto& entry) { return entry.first.starts_with("budget."); }),
          "budget",
          "a crawl needs a budget; under [budget], set requests, queries, records, money, steps, until or precision");
  require(!config.mock || !config.mock->graph.empty(), "mock",
          "mock.graph is missing; name a folder, an edge list, or a generator such as \"social:10000\"");
}

}  // namespace

std::string Config::origin(const std::string& key) const {
  const auto found = origins.find(key);
  return found == origins.end() ? file.string() : found->second;
}

Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides, const FileReader& read) {
  const std::string text = read(file, config_file_limit);
  Settings settings = parse_settings(file, text, overrides);
  refuse_unknown_sections(settings);
  keep_one_source_of_seeds(settings);

  Config config;
  config.file = file;
  config.database = std::filesystem::absolute(file).replace_extension(".db");
  if (settings.sections.contains("mock")) config.mock.emplace();
  Faults faults;
  for (const auto& entry : settings.values) {
    if (!faults.is_full()) faults.attempt([&] { apply_setting(entry.second, config); });
  }
  faults.refuse();
  check_required(settings, config);
  read_named_files(settings, read, config);
  return config;
}

Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides) {
  return load_config(file, overrides, read_text_file);
}

}  // namespace saunter
