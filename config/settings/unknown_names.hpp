#pragma once

#include "config/settings/setting.hpp"

namespace saunter {

// Both throw UsageError, with the name that was probably meant.
void refuse_unknown_sections(const Settings& settings);
[[noreturn]] void refuse_unknown_key(const Setting& setting);

}  // namespace saunter
