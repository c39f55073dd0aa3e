#pragma once

#include <string>
#include <string_view>

namespace saunter {

bool mentions(std::string_view text, std::string_view lower_case_phrase);
// Someone else's text, fit for a message: one short line without control characters.
std::string excerpt_of(std::string_view text);

}  // namespace saunter
