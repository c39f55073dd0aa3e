#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/files/text_file.hpp"
#include "config/settings/config.hpp"

namespace saunter {

// The accounts of a seed or exclusion file: one on each line, or a table whose headings say where they are. `name` is
// the file's, for messages. Throws UsageError, which names all that is damaged or ambiguous.
std::vector<NamedAccount> parse_account_list(const std::string& name, std::string_view text);

// One that stands in a config or on the command line. Throws UsageError if a spreadsheet has rewritten it: "1.25E+18".
NamedAccount account_named(std::string_view text, std::string origin);

inline constexpr std::size_t account_file_limit = 64 * mebibyte;

}  // namespace saunter
