#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/adapter.hpp"
#include "adapters/client/url.hpp"

namespace saunter {

// A link on one of a network's hosts.
struct ProfileLink {
  std::vector<std::string> path;  // decoded segments
  Address address;

  // Whether the path ends after so many segments, or with one of a profile's own tabs.
  bool ends_after(std::size_t segments, std::initializer_list<std::string_view> tabs = {}) const {
    return path.size() == segments || (path.size() == segments + 1 && std::ranges::count(tabs, path.back()) > 0);
  }
};

// How people name the accounts of one network.
struct Naming {
  std::string_view example;             // a handle and a link, for messages
  std::vector<std::string_view> hosts;  // of profile links, besides the configured server; their subdomains count
  bool (*is_id)(std::string_view text) = nullptr;
  bool (*looks_like_id)(std::string_view text) = nullptr;  // where a handle can be an id too
  bool (*is_handle)(std::string_view text) = nullptr;
  std::optional<Reference> (*in_link)(const ProfileLink& link) = nullptr;
};

// Without leading zeros, and below 2^63.
bool is_decimal_id(std::string_view text);
// Letters of any script, digits and the `others`.
bool is_name(std::string_view text, std::string_view others);
bool is_within_domain(std::string_view host, std::string_view domain);

// Does the work of Adapter::parse_reference.
Reference parse_account_name(const Reference& given, const Naming& naming, std::string_view title,
                             std::string_view server);

}  // namespace saunter
