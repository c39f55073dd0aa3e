#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace saunter {

// A JSON array of whole numbers: far smaller and quicker than a row for each, and stock SQLite can expand it.
class PackedNumbers {
 public:
  void add(std::uint64_t number) {
    text_.back() = text_.size() == 1 ? '[' : ',';
    const fmt::format_int digits(number);
    text_.append(digits.data(), digits.size()).push_back(']');
  }
  std::string text() const { return text_.size() == 1 ? "[]" : text_; }

 private:
  std::string text_ = "]";
};

template <class Take>
void each_packed_number(std::string_view packed, Take take) {
  if (packed.size() <= 2) return;
  const char* const end = &packed.back();
  for (const char* at = packed.data(); at < end;) {
    std::uint64_t number = 0;
    const auto parsed = std::from_chars(at + 1, end, number);
    if (parsed.ec != std::errc{}) throw std::runtime_error("the database holds a damaged array");
    take(number);
    at = parsed.ptr;
  }
}

}  // namespace saunter
