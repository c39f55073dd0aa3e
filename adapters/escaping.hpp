#pragma once

#include <string>
#include <string_view>

namespace saunter {

std::string url_encoded(std::string_view text);
std::string url_decoded(std::string_view text);
// Any text as a JSON string, with its quotes.
std::string json_quoted(std::string_view text);

}  // namespace saunter
