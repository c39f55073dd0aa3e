#include "config/settings/unknown_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "config/files/text_file.hpp"
#include "config/settings/keys.hpp"
#include "config/settings/nearest_word.hpp"

namespace saunter {
namespace {

constexpr std::array<std::string_view, 5> section_names{"network", "walk", "budget", "monitor", "mock"};

std::string_view last_part(std::string_view key) { return key.substr(key.find('.') + 1); }
std::string_view section_of(std::string_view key) { return key.substr(0, key.size() - last_part(key).size()); }

// The key that was probably meant: in the same section if one is near, and else in any.
std::optional<std::string_view> nearest_key(std::string_view key) {
  std::vector<std::string_view> here, anywhere;
  for (const ConfigKey& known : config_keys()) {
    if (last_part(known.name) == last_part(key)) return known.name;
    if (section_of(known.name) == section_of(key)) here.push_back(last_part(known.name));
    anywhere.push_back(last_part(known.name));
  }
  auto nearest = nearest_word(last_part(key), here);
  if (!nearest) nearest = nearest_word(last_part(key), anywhere);
  if (!nearest) return std::nullopt;
  return std::ranges::find(config_keys(), *nearest, [](const ConfigKey& known) { return last_part(known.name); })->name;
}

std::string fix_for_key(std::string_view key) {
  const std::string name = ascii_lower(last_part(key));
  if (name == "token" || name.ends_with("_token") || name.ends_with("password") || name.ends_with("key")) {
    return "a config holds no secrets: put the token in a file and name it in network.token_file, or set SAUNTER_TOKEN";
  }
  if (std::ranges::find(section_names, key) != section_names.end()) return fmt::format("it is a section: [{}]", key);
  if (const auto nearest = nearest_key(key)) {
    const std::string_view section = section_of(*nearest);
    if (section == section_of(key)) return fmt::format("did you mean {}?", *nearest);
    if (section.empty()) return fmt::format("did you mean {}, which goes above the first section?", *nearest);
    return fmt::format("did you mean {}, which goes under [{}]?", *nearest, section.substr(0, section.size() - 1));
  }
  std::vector<std::string_view> choices;
  for (const ConfigKey& known : config_keys()) {
    if (section_of(known.name) == section_of(key)) choices.push_back(last_part(known.name));
  }
  return fmt::format("the keys here are {}", fmt::join(choices, ", "));
}

}  // namespace

void refuse_unknown_sections(const Settings& settings) {
  for (const auto& [name, origin] : settings.sections) {
    if (std::ranges::find(section_names, name) != section_names.end()) continue;
    const auto nearest = nearest_word(name, section_names);
    throw UsageError(fmt::format("{}: unknown section {}; {}", origin, shown(name),
                                 nearest ? fmt::format("did you mean [{}]?", *nearest)
                                         : fmt::format("the sections are {}", fmt::join(section_names, ", "))));
  }
}

void refuse_unknown_key(const Setting& setting) {
  throw UsageError(fmt::format("{}: unknown key {}; {}", setting.origin, shown(setting.key), fix_for_key(setting.key)));
}

}  // namespace saunter
