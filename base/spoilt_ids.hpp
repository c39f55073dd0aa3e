#pragma once

#include <string_view>

#include "base/ascii.hpp"

// What a spreadsheet does to an id that it takes for a number.

namespace saunter {

inline constexpr std::size_t spreadsheet_digits = 15;

// Such as "1.25E+18" and "1,234,567". "1e5" and "1e-5" can be handles.
constexpr bool is_rewritten_id(std::string_view text) {
  return is_all_digits(text.substr(0, 1)) && text.find_first_not_of("0123456789.,' Ee+") == std::string_view::npos &&
         text.find_first_of(".,' +") != std::string_view::npos;
}

constexpr bool is_long_id(std::string_view text) { return text.size() > spreadsheet_digits && is_all_digits(text); }

// A true id can look so by chance.
constexpr bool looks_rounded(std::string_view text) {
  return is_long_id(text) && text.find_first_not_of('0', spreadsheet_digits) == std::string_view::npos;
}

}  // namespace saunter
