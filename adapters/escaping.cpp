#include "adapters/escaping.hpp"

#include <curl/curl.h>

#include <memory>
#include <nlohmann/json.hpp>

namespace saunter {
namespace {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

}  // namespace

std::string url_encoded(std::string_view text) {
  if (text.empty()) return {};  // libcurl would look for a terminator
  const CurlText encoded{curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free};
  if (!encoded) throw std::bad_alloc{};
  return encoded.get();
}

std::string url_decoded(std::string_view text) {
  if (text.find('%') == std::string_view::npos) return std::string{text};
  int size = 0;
  const CurlText decoded{curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size), curl_free};
  if (!decoded) throw std::bad_alloc{};
  return {decoded.get(), static_cast<std::size_t>(size)};
}

std::string json_quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace saunter
