#include "adapters/client/reply.hpp"

#include <algorithm>

#include "adapters/client/url.hpp"
#include "base/ascii.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

// The bound keeps arithmetic on times from overflowing.
std::optional<std::int64_t> header_number(std::string_view text) {
  const auto number = parse_whole(trim_blanks(text));
  if (!number || *number > 100'000'000'000) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<std::string_view> next_link_in(std::string_view links) {
  for (const auto link : pieces_of(links, "<")) {
    const auto end = link.find('>');
    if (end == std::string_view::npos) continue;
    const auto attributes = ascii_lower(link.substr(end + 1));
    const auto words = pieces_of(attributes, ";,=\" \t");
    if (std::find(std::ranges::find(words, "rel"), words.end(), "next") != words.end()) return link.substr(0, end);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Json> Reply::records_in(Json array) {
  auto entries = array.required_items();
  reading.records += std::ranges::count_if(entries, &Json::is_object);
  return entries;
}

Json Reply::record(Json account) {
  if (account.is_object()) ++reading.records;
  return account;
}

void Reply::report_quota(std::string_view prefix, std::size_t bucket) {
  const auto remaining = header_number(header(std::string{prefix} + "remaining"));
  const auto reset = reset_time(prefix);
  if (!remaining || !reset) return;
  const auto limit = header_number(header(std::string{prefix} + "limit"));
  reading.quotas.push_back({bucket, limit > 0 ? limit : std::nullopt, *remaining, *reset});
}

std::optional<WallTime> Reply::reset_time(std::string_view prefix) const {
  const auto text = header(std::string{prefix} + "reset");
  if (const auto seconds = header_number(text)) return WallTime{std::chrono::seconds{*seconds}};
  return parse_iso_time(text);
}

std::optional<Duration> Reply::asked_wait() const {
  const auto retry_after = header("retry-after");
  if (const auto seconds = header_number(retry_after)) return std::chrono::seconds{std::max<std::int64_t>(*seconds, 1)};
  if (const auto time = parse_written_time(retry_after)) return wait_until(*time);
  for (const auto& quota : reading.quotas) {
    if (quota.remaining == 0 && quota.resets_at + std::chrono::seconds{1} > now) return wait_until(quota.resets_at);
  }
  return std::nullopt;
}

// Servers round their times down, hence the second.
Duration Reply::wait_until(WallTime reset) const {
  return std::max(reset - now, Duration{0}) + std::chrono::seconds{1};
}

std::optional<std::string> Reply::next_page(std::string_view parameter) const {
  for (const auto& [name, links] : response.headers) {
    const auto link = name == "link" ? next_link_in(links) : std::nullopt;
    if (!link) continue;
    const auto address = Address::parse(*link, sent.url);
    auto value = address ? address->parameter(parameter) : "";
    if (!is_word(value, "-_")) throw MalformedReply{"its link to the next page names no page"};
    return value;
  }
  return std::nullopt;
}

}  // namespace saunter
