#include "adapters/client/url.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <memory>

#include "adapters/escaping.hpp"
#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

std::string part_of_url(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, flags) != CURLUE_OK) return {};
  return std::unique_ptr<char, decltype(&curl_free)>{text, curl_free}.get();
}

}  // namespace

Url& Url::segment(std::string_view text) {
  text_ += '/';
  text_ += text == "." ? "%2E" : text == ".." ? "%2E%2E" : url_encoded(text);
  return *this;
}

Url& Url::with(std::string_view name, std::string_view value) {
  text_ += text_.find('?') == std::string::npos ? '?' : '&';
  text_.append(name).append("=").append(url_encoded(value));
  return *this;
}

std::optional<Address> Address::parse(std::string_view text, std::string_view base) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url{curl_url(), curl_url_cleanup};
  const auto set = [&](std::string_view part) {
    return curl_url_set(url.get(), CURLUPART_URL, std::string{part}.c_str(), 0) == CURLUE_OK;
  };
  if (text.empty() || (!base.empty() && !set(base)) || !set(text)) return std::nullopt;
  const auto scheme = part_of_url(url.get(), CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return std::nullopt;
  const auto host = ascii_lower(part_of_url(url.get(), CURLUPART_HOST));
  const auto port = part_of_url(url.get(), CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  return Address{.origin = scheme + "://" + host + (port.empty() ? "" : ":" + port),
                 .host = host,
                 .path = part_of_url(url.get(), CURLUPART_PATH),
                 .query = part_of_url(url.get(), CURLUPART_QUERY),
                 .has_user = !part_of_url(url.get(), CURLUPART_USER).empty()};
}

std::string Address::parameter(std::string_view name) const {
  for (const auto pair : pieces_of(query, "&")) {
    if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
      return url_decoded(pair.substr(name.size() + 1));
    }
  }
  return {};
}

std::string server_url(std::string_view given, std::string_view setting, std::string_view api_prefix) {
  // The address is not repeated in a message, since it may hold a password.
  const auto address = Address::parse(given);
  if (!address) throw UsageError{fmt::format("{} must be the server's address, such as https://example.org", setting)};
  if (address->has_user || !address->query.empty()) {
    throw UsageError{fmt::format("{} must hold no user, password or query; a token goes in token_file", setting)};
  }
  std::string_view path = address->path;
  while (path.ends_with('/')) path.remove_suffix(1);
  if (path.ends_with(api_prefix)) path.remove_suffix(api_prefix.size());
  return address->origin + std::string{path};
}

}  // namespace saunter
