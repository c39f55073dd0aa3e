#include "adapters/mock/serving/request.hpp"

#include <algorithm>

#include "adapters/escaping.hpp"
#include "base/ascii.hpp"
#include "base/pieces.hpp"
#include "base/units.hpp"

namespace saunter::simulated {

Request::Request(const HttpRequest& http) : http_(http) {
  const std::string_view url = http.url;
  const std::string_view address = url.substr(0, url.find('?'));
  const std::size_t scheme_end = address.find("://");
  origin_ = address.substr(0, address.find('/', scheme_end == std::string_view::npos ? 0 : scheme_end + 3));
  path_ = address.substr(origin_.size());
  for (const std::string_view part : split_at(path_.substr(path_.empty() ? 0 : 1), '/')) {
    parts_.push_back(url_decoded(part));
  }
  for (const std::string_view pair : split_at(url.substr(std::min(url.size(), address.size() + 1)), '&')) {
    const std::string_view name = pair.substr(0, pair.find('='));
    parameters_.emplace_back(url_decoded(name), url_decoded(pair.substr(std::min(pair.size(), name.size() + 1))));
  }
}

bool Request::has_path(std::string_view pattern) const {
  for (const std::string& part : parts_) {
    const std::string_view expected = pattern.substr(0, pattern.find('/'));
    if (part.empty() || (expected != "*" && expected != part)) return false;
    pattern.remove_prefix(std::min(pattern.size(), expected.size() + 1));
  }
  return pattern.empty();
}

std::optional<std::string_view> Request::parameter(std::string_view name) const {
  for (const auto& [key, value] : parameters_) {
    if (key == name) return value;
  }
  return std::nullopt;
}

std::vector<std::string_view> Request::parameters(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& [key, value] : parameters_) {
    if (key == name) values.emplace_back(value);
  }
  return values;
}

std::optional<std::uint64_t> Request::whole(std::string_view name, std::uint64_t fallback) const {
  const auto text = parameter(name);
  return text ? parse_whole(*text) : fallback;
}

std::string_view Request::credentials(std::string_view scheme) const {
  const std::string_view header = http_.headers.find("authorization").value_or("");
  const std::size_t space = header.find(' ');
  const bool matches = space != std::string_view::npos && ascii_lower(header.substr(0, space)) == ascii_lower(scheme);
  return matches ? header.substr(space + 1) : "";
}

}  // namespace saunter::simulated
