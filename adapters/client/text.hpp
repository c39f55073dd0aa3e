#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace saunter {

std::string_view without_margins(std::string_view text);
// The pieces between any of the separators, without the empty ones.
std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators);
bool is_all_digits(std::string_view text);
// Whether it is not empty and has only ASCII letters, digits and the `others`.
bool is_word(std::string_view text, std::string_view others);
bool mentions(std::string_view text, std::string_view lower_case_phrase);
// Someone else's text, fit for a message: one short line without control characters.
std::string excerpt_of(std::string_view text);

}  // namespace saunter
