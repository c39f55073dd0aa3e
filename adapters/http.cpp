#include "adapters/http.hpp"

#include <curl/curl.h>

namespace saunter {

std::optional<WallTime> parse_written_time(std::string_view text) {
  const auto seconds = text.empty() ? -1 : curl_getdate(std::string{text}.c_str(), nullptr);
  if (seconds < 0 || seconds > 100'000'000'000) return std::nullopt;
  return WallTime{std::chrono::seconds{seconds}};
}

}  // namespace saunter
