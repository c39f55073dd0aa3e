#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/units.hpp"

namespace saunter {

// Whoever reads a message from the wire puts its header names in lower case.
struct Headers : std::vector<std::pair<std::string, std::string>> {
  using vector::vector;

  std::optional<std::string_view> find(std::string_view lower_case_name) const {
    const auto found = std::ranges::find(*this, lower_case_name, &value_type::first);
    if (found == end()) return std::nullopt;
    return found->second;
  }
};

struct HttpRequest {
  std::string method = "GET";
  std::string url;  // absolute, also where a server has received it
  Headers headers;  // names in lower case
  std::string body;
  bool public_only = false;  // a reply chose the host, so it must not lead into a private network
};

struct HttpResponse {
  int status = 200;
  Headers headers;  // names in lower case
  std::string body;
};

// A server's answer, with how it is to reach the client.
struct Served {
  enum class Delivery : std::uint8_t { whole, cut_body, reset, stall };  // stall: the headers, then nothing

  HttpResponse response;
  Duration delay{0};
  Delivery delivery = Delivery::whole;
};

// A time in one of the older formats, such as HTTP's or "Tue Mar 04 05:06:07 +0800 2014".
std::optional<WallTime> parse_written_time(std::string_view text);

}  // namespace saunter
