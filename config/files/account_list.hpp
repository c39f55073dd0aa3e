#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/settings/config.hpp"

namespace saunter {

// The accounts of a seed or exclusion file: one on each line, or a table whose headings say where they are. `name` is
// the file's, for messages. Throws UsageError for what is damaged or ambiguous.
std::vector<NamedAccount> parse_account_list(const std::string& name, std::string_view text);

// Throws UsageError if a spreadsheet has spoilt this id: "1.25E+18", "1,234,567".
void refuse_spoilt_id(const NamedAccount& account);

}  // namespace saunter
