#pragma once

#include <string>
#include <string_view>

namespace saunter {

// UTF-8 text as it may stand in HTML or XML, between tags or in a quoted attribute. The few characters that XML cannot
// hold in any form become U+FFFD.
void append_escaped(std::string& out, std::string_view text);
std::string escaped(std::string_view text);

std::size_t character_count(std::string_view utf8);

}  // namespace saunter
