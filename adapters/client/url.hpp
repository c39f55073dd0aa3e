#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace saunter {

// Builds a URL in which ids, handles and cursors stay text.
class Url {
 public:
  explicit Url(std::string start) : text_{std::move(start)} {}

  Url& segment(std::string_view text);
  Url& with(std::string_view name, std::string_view value);
  Url& with(std::string_view name, std::uint64_t value) { return with(name, std::to_string(value)); }
  Url& with_any(std::string_view name, std::string_view value) { return value.empty() ? *this : with(name, value); }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// An http or https URL, taken apart.
struct Address {
  std::string origin;  // scheme, host and any unusual port, in lower case
  std::string host;
  std::string path;
  std::string query;
  bool has_user = false;

  // A relative `text` is read against `base`.
  static std::optional<Address> parse(std::string_view text, std::string_view base = {});

  std::string parameter(std::string_view name) const;  // empty if absent
  std::string url() const { return origin + path + (query.empty() ? "" : "?" + query); }
};

// Of a URL in the form that `Address::url` gives.
inline std::string_view origin_of(std::string_view url) { return url.substr(0, url.find('/', url.find("://") + 3)); }

// A server's address from the config, without a closing slash or `api_prefix`. Throws UsageError, naming `setting`.
std::string server_url(std::string_view given, std::string_view setting, std::string_view api_prefix = {});

}  // namespace saunter
