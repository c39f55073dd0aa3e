#pragma once

#include <string_view>
#include <vector>

namespace saunter {

// Without the white space around it, and the invisible characters that pasting brings along.
std::string_view trim_blanks(std::string_view text);

// All that stands between the separators, exactly: "a,,b " gives "a", "" and "b ". Empty text has no parts.
std::vector<std::string_view> split_at(std::string_view text, char separator);

// What stands between any of the separators, trimmed and without the empty pieces: "a,,b " gives "a" and "b".
std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators);

}  // namespace saunter
