#pragma once

#include <span>
#include <string_view>

#include "config/settings/config.hpp"
#include "config/settings/setting.hpp"

namespace saunter {

struct ConfigKey {
  std::string_view name;
  void (*read)(const Setting& setting, Config& config);  // null where the value names a file that `load_config` reads
};

// Every key but the simulated networks' options.
std::span<const ConfigKey> config_keys();

}  // namespace saunter
