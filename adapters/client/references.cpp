#include "adapters/client/references.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "adapters/client/text.hpp"
#include "adapters/escaping.hpp"
#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

[[noreturn]] void refuse_name(std::string_view text, std::string_view why) {
  throw UsageError{fmt::format("\"{}\" {}", excerpt_of(text), why)};
}

Reference named_by_link(std::string_view text, const Naming& naming, std::string_view title, std::string_view server) {
  const auto address =
      Address::parse(text.find("://") == std::string_view::npos ? "https://" + std::string{text} : std::string{text});
  if (!address) refuse_name(text, fmt::format("is not a profile link; write it like {}", naming.example));
  const auto home = Address::parse(server).value_or(Address{});
  const auto is_ours = [&](std::string_view domain) { return is_within_domain(address->host, domain); };
  const bool is_home =
      address->host == home.host || address->host == "www." + home.host || "www." + address->host == home.host;
  if (!is_home && std::ranges::none_of(naming.hosts, is_ours)) {
    refuse_name(text, fmt::format("is a link to {}, but this crawl is of {} at {}", excerpt_of(address->host), title,
                                  home.host));
  }
  std::string_view path = address->path;
  if (is_home && path.starts_with(home.path + "/")) path.remove_prefix(home.path.size());
  ProfileLink link{.address = *address};
  for (const auto segment : pieces_of(path, "/")) link.path.push_back(url_decoded(segment));
  const auto named = link.path.empty() ? std::nullopt : naming.in_link(link);
  if (!named)
    refuse_name(text, fmt::format("is not a link to a profile, and one to a post, list or repository names no single "
                                  "account; write it like {}",
                                  naming.example));
  return *named;
}

}  // namespace

bool is_decimal_id(std::string_view text) {
  const auto id = parse_whole(text);
  return id && *id <= INT64_MAX && (text.size() == 1 || text.front() != '0');
}

bool is_name(std::string_view text, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return static_cast<unsigned char>(c) >= 0x80 || is_word({&c, 1}, others);
  });
}

bool is_within_domain(std::string_view host, std::string_view domain) {
  return host == domain || host.ends_with("." + std::string{domain});
}

Reference parse_account_name(const Reference& given, const Naming& naming, std::string_view title,
                             std::string_view server) {
  using Kind = Reference::Kind;
  const auto text = trim_blanks(given.text);
  auto named = text.find('/') == std::string_view::npos ? Reference{given.kind, std::string{text}}
                                                        : named_by_link(text, naming, title, server);
  if (named.text.starts_with('@')) named = {Kind::handle, named.text.substr(1)};
  if (named.kind == Kind::unknown) {
    const auto looks_like_id = naming.looks_like_id != nullptr ? naming.looks_like_id : naming.is_id;
    named.kind = is_all_digits(named.text) || looks_like_id(named.text) ? Kind::id : Kind::handle;
  }
  if (named.kind == Kind::id) {
    if (!naming.is_id(named.text)) refuse_name(text, fmt::format("is not an id on {}; put @ before a handle", title));
    return named;
  }
  if (!naming.is_handle(named.text)) {
    refuse_name(text, fmt::format("is not a handle on {}; write it like {}", title, naming.example));
  }
  return {Kind::handle, ascii_lower(named.text)};
}

}  // namespace saunter
