#include "adapters/mock/networks/github.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "adapters/mock/networks/all.hpp"

namespace saunter::simulated {
namespace {

std::uint64_t per_page(const Request& request) {
  const std::uint64_t asked = request.whole("per_page", 0).value_or(0);
  return asked == 0 ? 30 : std::min<std::uint64_t>(asked, 100);
}

}  // namespace

std::unique_ptr<ApiServer> make_github(Setup setup) { return std::make_unique<GithubServer>(std::move(setup)); }

HttpResponse GithubServer::answer(const Request& request) {
  if (request.headers().find("user-agent").value_or("").empty()) {
    return {403, {{"content-type", "text/html"}}, "Request forbidden. Your request must have a User-Agent header.\n"};
  }
  const std::string_view given = request.credentials("Bearer");
  const TokenState token = check_token(given.empty() ? request.credentials("token") : given);
  if (token == TokenState::wrong || token == TokenState::expired) return error(401, "Bad credentials");
  if (token == TokenState::absent && (request.is_post("graphql") || request.is_get("user"))) {
    return error(401, "Requires authentication");
  }
  if (request.is_post("graphql")) return graphql(request);
  if (request.headers().find("x-github-api-version").value_or("2022-11-28") != "2022-11-28") {
    return error(400, "This API version is not supported");
  }
  QuotaWindow& core = token == TokenState::valid ? signed_in_ : anonymous_;
  if (request.is_get("rate_limit")) return quota_status(core);
  const bool admitted = admit(core);
  report(core, "core");
  return admitted ? rest(request) : error(limited_status_, "API rate limit exceeded.");
}

HttpResponse GithubServer::failure(const Request& request, int status) {
  if (status != 429) return error(status, status == 402 ? "Payment Required" : "Server Error");
  HttpResponse response = error(request.is_post("graphql") ? 403 : limited_status_,
                                "You have exceeded a secondary rate limit. Please wait before you try again.");
  response.headers.emplace_back("retry-after", "60");
  return response;
}

HttpResponse GithubServer::error(int status, std::string_view message) {
  return json_reply(
      status, fmt::format(R"({{"message":"{}","documentation_url":"https://docs.github.com/rest","status":"{}"}})",
                          message, status));
}

void GithubServer::report(const QuotaWindow& window, std::string_view resource) {
  report_quota("x-ratelimit-", window);
  set_header("x-ratelimit-used", window.used());
  set_header("x-ratelimit-resource", std::string{resource});
}

void GithubServer::keep_secondary_limit(const Request& request, std::string_view endpoint, std::int64_t each_minute) {
  if (settings().quota == unlimited) return;
  QuotaWindow& window = secondary_.try_emplace(endpoint, each_minute, std::chrono::minutes{1}).first->second;
  if (!admit(window)) throw Refusal{failure(request, 429)};
}

std::string GithubServer::node_id(AccountKey account) const {
  using namespace boost::archive::iterators;
  using Encoder = base64_from_binary<transform_width<const char*, 6, 8>>;
  const std::string plain =
      (JsonText{} << (roster().is(account, organisations) ? "012:Organization" : "04:User") << roster().id(account))
          .take();
  std::string text{Encoder{plain.data()}, Encoder{plain.data() + plain.size()}};
  return text.append((3 - plain.size() % 3) % 3, '=');
}

std::optional<AccountKey> GithubServer::by_node_id(std::string_view text) {
  using namespace boost::archive::iterators;
  using Decoder = transform_width<binary_from_base64<std::string_view::const_iterator>, 8, 6>;
  if (text.size() % 4 != 0) return std::nullopt;
  std::string plain;
  try {
    plain.assign(Decoder{text.begin()}, Decoder{text.end()});
  } catch (const dataflow_exception&) {
    return std::nullopt;
  }
  plain.resize(plain.find_last_not_of('\0') + 1);
  const auto account = by_id(std::string_view{plain}.substr(plain.find_last_not_of("0123456789") + 1));
  return account && node_id(*account) == text ? account : std::nullopt;
}

bool GithubServer::shows(AccountKey account, Direction direction) const {
  return !roster().is(account, direction == Direction::following ? withdrawn | organisations : withdrawn);
}

std::uint32_t GithubServer::shown_count(AccountKey account, Direction direction) const {
  return shows(account, direction) ? roster().count(account, direction) : 0;
}

HttpResponse GithubServer::rest(const Request& request) {
  static constexpr std::array<std::string_view, 9> routes{"users/*/followers",
                                                          "user/*/followers",
                                                          "users/*/following",
                                                          "user/*/following",
                                                          "users/*",
                                                          "user/*",
                                                          "users",
                                                          "users/*/following/*",
                                                          "user"};
  const auto* route = std::ranges::find_if(routes, [&](std::string_view path) { return request.is_get(path); });
  if (route == routes.end()) return error(404, "Not Found");
  keep_secondary_limit(request, *route, 900);
  if (*route == "user") return full_user(key_at(0));
  if (*route == "users") return all_users(request);
  if (route->ends_with("followers")) return list(request, Direction::followers);
  if (route->ends_with("following")) return list(request, Direction::following);
  const AccountKey account = subject(request);
  if (*route != "users/*/following/*") return full_user(account);
  const auto target = by_handle(request.part(3));
  const bool found = target && shows(account, Direction::following) && follows(account, *target);
  return found ? HttpResponse{204} : error(404, "Not Found");
}

AccountKey GithubServer::subject(const Request& request) {
  const auto account = request.part(0) == "user" ? by_id(request.part(1)) : by_handle(request.part(1));
  if (!account) throw Refusal{error(404, "Not Found")};
  return *account;
}

// The object is left open.
void GithubServer::write_short_user(JsonText& out, AccountKey account) {
  count_record();
  out << R"({"login":")" << roster().handle(account) << R"(","id":)" << roster().id(account) << R"(,"node_id":")"
      << node_id(account) << R"(","type":")" << (roster().is(account, organisations) ? "Organization" : "User")
      << R"(","user_view_type":"public","site_admin":)" << roster().label(account);
}

HttpResponse GithubServer::full_user(AccountKey account) {
  JsonText out;
  write_short_user(out, account);
  out << R"(,"name":)" << roster().name(account) << R"(,"company":null,"location":null,"hireable":)"
      << (roster().label(account) ? "true" : "null") << R"(,"bio":)" << roster().description(account)
      << R"(,"public_repos":)" << roster().posts(account) << R"(,"public_gists":0,"followers":)"
      << shown_count(account, Direction::followers) << R"(,"following":)" << shown_count(account, Direction::following)
      << R"(,"created_at":")" << roster().created_at(account) << R"(Z","updated_at":")" << roster().created_at(account)
      << R"(Z"})";
  return json_reply(200, out.take());
}

HttpResponse GithubServer::short_users(std::span<const AccountKey> accounts) {
  JsonText out;
  out.array(accounts, [&](AccountKey account) {
    write_short_user(out, account);
    out << "}";
  });
  return json_reply(200, out.take());
}

HttpResponse GithubServer::list(const Request& request, Direction direction) {
  const AccountKey owner = subject(request);
  if (!shows(owner, direction)) return short_users({});
  const std::uint64_t size = per_page(request);
  const std::uint64_t number = std::max<std::uint64_t>(request.whole("page", 1).value_or(1), 1);
  const Page page =
      cut_numbered_page({.owner = owner,
                         .direction = direction,
                         .limit = size,
                         .left_out = direction == Direction::followers ? unlisted_ | organisations : unlisted_},
                        number);
  std::vector<std::string> links;
  const auto add_link = [&](std::string_view relation, std::uint64_t target) {
    links.push_back(fmt::format(R"(<{}/user/{}/{}?per_page={}&page={}>; rel="{}")", request.origin(),
                                roster().id(owner), request.part(2), size, target, relation));
  };
  if (number > 1) add_link("prev", number - 1);
  if (page.next) add_link("next", *page.next / size + 1);
  if (page.next) add_link("last", (page.list_length + size - 1) / size);
  if (number > 1) add_link("first", 1);
  HttpResponse response = short_users(page.entries);
  if (!links.empty()) response.headers.emplace_back("link", fmt::format("{}", fmt::join(links, ", ")));
  return response;
}

HttpResponse GithubServer::all_users(const Request& request) {
  const auto since = request.whole("since", 0);
  if (!since) return error(422, "Validation Failed");
  const auto accounts = roster().run_from(roster().first_above(*since), per_page(request), gone);
  HttpResponse response = short_users(accounts);
  if (accounts.size() == per_page(request)) {
    response.headers.emplace_back("link", fmt::format(R"(<{}/users?per_page={}&since={}>; rel="next")",
                                                      request.origin(), accounts.size(), roster().id(accounts.back())));
  }
  return response;
}

HttpResponse GithubServer::quota_status(QuotaWindow& core) {
  const auto describe = [&](QuotaWindow& window) {
    window.advance(now());
    return fmt::format(R"({{"limit":{},"remaining":{},"used":{},"reset":{}}})", window.limit(), window.remaining(),
                       window.used(), window.end_in_epoch_seconds());
  };
  HttpResponse response = json_reply(200, fmt::format(R"({{"resources":{{"core":{0},"graphql":{1}}},"rate":{0}}})",
                                                      describe(core), describe(points_)));
  report(core, "core");
  return response;
}

}  // namespace saunter::simulated
