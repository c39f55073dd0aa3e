#pragma once

#include <string>

#include "config/settings/config.hpp"
#include "config/settings/setting.hpp"

namespace saunter {

// The first of: the systemd credential "token", the file that `token_file` names (null if it is not set), and
// SAUNTER_TOKEN. Empty if there is none. Throws UsageError, which never shows a token.
std::string find_token(const Setting* token_file, const FileReader& read);

}  // namespace saunter
