#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

#include "base/units.hpp"

namespace saunter::simulated {

// Empty unless `json` is an object with a string of that name.
std::string json_member(std::string_view json, const char* name);

// JSON that is appended piece by piece, since a tree would cost more than the client's whole work on a page.
// Text goes in as it is, and a time as 2020-01-01T00:00:00.
class JsonText {
 public:
  JsonText& operator<<(std::string_view piece) {
    text_.append(piece);
    return *this;
  }
  template <std::integral Number>
  JsonText& operator<<(Number value) {
    if constexpr (std::same_as<Number, bool>) {
      return *this << (value ? "true" : "false");
    } else {
      std::array<char, 20> digits;
      return *this << std::string_view{digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
    }
  }
  JsonText& operator<<(WallTime time);

  // Writes the comma before an element or a member, unless it is the first.
  JsonText& next() { return text_.back() == '[' || text_.back() == '{' ? *this : *this << ","; }
  template <class Range, class Write>
  JsonText& array(const Range& elements, Write write) {
    text_.reserve(text_.size() + 64 + 320 * std::min<std::size_t>(std::size(elements), 1000));
    *this << "[";
    for (const auto& element : elements) {
      next();
      write(element);
    }
    return *this << "]";
  }

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

}  // namespace saunter::simulated
