#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"

namespace saunter {

// A reply that is not what the API promises. `Client::read` turns it into a Fault.
struct MalformedReply : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A value in a reply, good until its parser's next document. Whatever is absent reads as null.
class Json {
 public:
  explicit operator bool() const;  // not null
  bool is_object() const;
  bool is_array() const;

  Json operator[](std::string_view key) const;
  std::vector<Json> items() const;           // empty unless it is an array
  std::vector<Json> required_items() const;  // throws MalformedReply unless it is an array

  std::string_view text() const;  // empty unless it is a string
  std::optional<bool> flag() const;
  bool is_true() const { return flag().value_or(false); }
  std::optional<std::int64_t> whole() const;  // from a number or a string; never negative
  std::optional<std::string> scalar() const;  // a string or number as text; true and false as 1 and 0
  std::optional<WallTime> iso_time() const { return parse_iso_time(text()); }

 private:
  friend struct JsonAccess;

  // The bytes of a simdjson element, whose header would add seconds to the build of every adapter. Zero if absent.
  std::array<std::uintptr_t, 2> element_{};
};

// Reuses its buffers from one document to the next.
class JsonParser {
 public:
  static constexpr std::size_t max_depth = 64;

  JsonParser();
  ~JsonParser();

  // Null if the text is not JSON; `problem` then says why.
  Json parse(const std::string& text);
  std::string problem() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace saunter
