// X API v2, with an app token or a user's refresh token, on the pay-per-use plan.

#include <fmt/format.h>

#include <algorithm>

#include "adapters/escaping.hpp"
#include "adapters/mock/networks/all.hpp"
#include "base/ascii.hpp"
#include "base/pieces.hpp"

namespace saunter::simulated {
namespace {

class TwitterServer : public ApiServer {
 public:
  explicit TwitterServer(Setup setup) : ApiServer(std::move(setup), Money::from_dollars(0.01)) {}

 private:
  // Each has a quota of its own.
  static constexpr std::array<std::string_view, 6> routes{"2/users/by", "2/users/by/username/*", "2/users",
                                                          "2/users/*",  "2/users/*/followers",   "2/users/*/following"};

  struct Fields {
    bool metrics = false;
    bool is_protected = false;
    bool created_at = false;
    bool verified = false;
    bool verified_type = false;
    bool description = false;
  };

  HttpResponse answer(const Request& request) override {
    if (request.is_post("2/oauth2/token")) return refresh(request);
    const auto* route = std::ranges::find_if(routes, [&](std::string_view path) { return request.is_get(path); });
    if (route == routes.end()) return {404};
    const std::string_view token = request.credentials("Bearer");
    const TokenState state = token.starts_with("access.") ? check_issued_token("access", token) : check_token(token);
    if (state != TokenState::valid) return problem(401, "Unauthorized");
    QuotaWindow& window = windows_[static_cast<std::size_t>(route - routes.begin())];
    const bool admitted = admit(window);
    report_quota("x-rate-limit-", window);
    if (!admitted) return failure(request, 429);

    fields_ = read_fields(request.parameter("user.fields").value_or(""));
    if (*route == "2/users/by") return users(request, "usernames");
    if (*route == "2/users") return users(request, "ids");
    if (*route == "2/users/by/username/*") return user("username", request.part(4));
    if (*route == "2/users/*") return user("id", request.part(2));
    return list(request, request.part(3) == "followers" ? Direction::followers : Direction::following);
  }

  HttpResponse failure(const Request& /*request*/, int status) override {
    if (status == 429 && code_88_)
      return json_reply(429, R"({"errors":[{"code":88,"message":"Rate limit exceeded"}]})");
    if (status == 429) return problem(429, "Too Many Requests");
    if (status != 402) return problem(status, status == 503 ? "Service Unavailable" : "Internal Server Error");
    if (usage_cap_) {
      return typed(429, "usage-capped",
                   R"("title":"UsageCapExceeded","period":"Monthly","scope":"Product","detail":"Usage cap exceeded")");
    }
    if (spend_cap_) {
      return typed(403, "credits",
                   fmt::format(R"("title":"SpendCapReached","detail":"Spend cap reached","reset_date":"{:.10}")",
                               iso_text(now() + std::chrono::days{30})));
    }
    return typed(402, "credits-depleted", R"("title":"Payment Required","detail":"credits depleted","status":402)");
  }

  // A refresh token works once.
  HttpResponse refresh(const Request& request) {
    const HttpRequest as_query{.url = "?" + request.body()};
    const Request form{as_query};
    const std::string_view token = form.parameter("refresh_token").value_or("");
    const bool known =
        check_issued_token("refresh", token) == TokenState::valid || check_token(token) == TokenState::valid;
    if (form.parameter("grant_type") != "refresh_token" || !known || !spend_refresh_token(token, Duration{0})) {
      return json_reply(400, R"({"error":"invalid_request","error_description":"The token was invalid."})");
    }
    return json_reply(
        200, fmt::format(R"({{"token_type":"bearer","expires_in":{},"access_token":"{}","refresh_token":"{}"}})",
                         access_token_lifetime().count() / 1000, issue_token("access", access_token_lifetime()),
                         issue_token("refresh", std::chrono::days{180})));
  }

  static HttpResponse problem(int status, std::string_view title) {
    return {status,
            {{"content-type", "application/problem+json"}},
            fmt::format(R"({{"title":"{0}","type":"about:blank","status":{1},"detail":"{0}"}})", title, status)};
  }

  HttpResponse typed(int status, std::string_view type, std::string_view members) const {
    return json_reply(status, fmt::format(R"({{{},"type":"{}{}"}})", members, problems_, type));
  }

  [[noreturn]] void refuse(std::string_view parameter, std::string_view value) const {
    const auto message = fmt::format("The `{}` query parameter value [{}] is not valid", parameter, value);
    throw Refusal{
        typed(400, "invalid-request",
              fmt::format(R"("errors":[{{"parameters":{{"{}":[{}]}},"message":{}}}],"title":"Invalid Request",)"
                          R"("detail":"One or more parameters to your request was invalid.")",
                          parameter, json_quoted(value), json_quoted(message)))};
  }

  Fields read_fields(std::string_view text) const {
    static constexpr std::string_view known =
        ",affiliation,confirmed_email,connection_status,created_at,description,entities,id,is_identity_verified,"
        "location,most_recent_tweet_id,name,parody,pinned_tweet_id,profile_banner_url,profile_image_url,protected,"
        "public_metrics,receives_your_dm,subscription,subscription_type,url,username,verified,"
        "verified_followers_count,verified_type,withheld,";
    const auto names = split_at(text, ',');
    for (const std::string_view name : names) {
      if (known.find(fmt::format(",{},", name)) == std::string_view::npos) refuse("user.fields", name);
    }
    const auto has = [&](std::string_view name) { return std::ranges::find(names, name) != names.end(); };
    return {has("public_metrics"), has("protected"),     has("created_at"),
            has("verified"),       has("verified_type"), has("description")};
  }

  // An account in any state. A malformed id or handle fails the whole request.
  std::optional<AccountKey> find(std::string_view parameter, std::string_view value) {
    if (parameter.starts_with("id")) {
      if (value.size() > 19 || parse_whole(value).value_or(UINT64_MAX) > INT64_MAX) refuse(parameter, value);
      return by_id(value, {});
    }
    // A graph with long ids has handles beyond X's 15 characters.
    const auto found = by_handle(value, {});
    if (!found && (value.size() > 15 || !is_word(value, "_"))) refuse(parameter, value);
    return found;
  }

  void write_user(JsonText& out, AccountKey account) {
    count_record();
    out << R"({"id":")" << roster().id(account) << R"(","name":)" << roster().name(account) << R"(,"username":")"
        << roster().handle(account) << R"(")";
    if (fields_.is_protected) out << R"(,"protected":)" << roster().is(account, withdrawn);
    if (fields_.created_at) out << R"(,"created_at":")" << roster().created_at(account) << R"(.000Z")";
    if (fields_.verified) out << R"(,"verified":)" << roster().label(account);
    if (fields_.verified_type) out << R"(,"verified_type":)" << (roster().label(account) ? R"("blue")" : R"("none")");
    if (fields_.description) out << R"(,"description":)" << roster().description(account);
    if (fields_.metrics) {
      out << R"(,"public_metrics":{"followers_count":)" << roster().count(account, Direction::followers)
          << R"(,"following_count":)" << roster().count(account, Direction::following)
          << (post_count_ ? R"(,"post_count":)" : R"(,"tweet_count":)") << roster().posts(account)
          << (settings().padded ? R"(,"listed_count":0,"like_count":0,"media_count":0})" : R"(,"listed_count":0})");
    }
    out << "}";
  }

  // `value` has passed `find`, and so needs no escaping.
  void write_error(JsonText& out, std::string_view parameter, std::string_view value,
                   std::optional<AccountKey> account) const {
    out << R"({"value":")" << value << R"(","resource_type":"user","parameter":")" << parameter
        << R"(","resource_id":")" << value << R"(","type":")" << problems_;
    if (exists(account)) {
      out << R"(not-authorized-for-resource","title":"Authorization Error",)"
          << R"("detail":"Sorry, you are not authorized to see the user with id)";
    } else if (account && roster().state(*account) == AccountState::suspended) {
      out << R"(resource-not-found","title":"Forbidden","detail":"User has been suspended)";
    } else {
      out << R"(resource-not-found","title":"Not Found Error","detail":"Could not find user with )" << parameter;
    }
    out << ": [" << value << R"(]."})";
  }

  HttpResponse only_error(std::string_view parameter, std::string_view value, std::optional<AccountKey> account) const {
    JsonText out;
    write_error(out << R"({"errors":[)", parameter, value, account);
    return json_reply(missing_404_ && !exists(account) ? 404 : 200, (out << "]}").take());
  }

  HttpResponse user(std::string_view parameter, std::string_view value) {
    const auto account = find(parameter, value);
    if (!exists(account)) return only_error(parameter, value, account);
    JsonText out;
    write_user(out << R"({"data":)", *account);
    return json_reply(200, (out << "}").take());
  }

  HttpResponse users(const Request& request, std::string_view parameter) {
    const std::string_view text = request.parameter(parameter).value_or("");
    auto values = split_at(text, ',');
    if (values.empty() || values.size() > 100) refuse(parameter, text);
    if (reversed_batches_) std::ranges::reverse(values);
    std::vector<AccountKey> found;
    std::vector<std::pair<std::string_view, std::optional<AccountKey>>> absent;
    for (const std::string_view value : values) {
      const auto account = find(parameter, value);
      if (exists(account)) {
        found.push_back(*account);
      } else {
        absent.emplace_back(value, account);
      }
    }
    JsonText out;
    out << "{";
    if (!found.empty()) (out << R"("data":)").array(found, [&](AccountKey account) { write_user(out, account); });
    if (!absent.empty()) {
      (out.next() << R"("errors":)").array(absent, [&](const auto& one) {
        write_error(out, parameter, one.first, one.second);
      });
    }
    return json_reply(200, (out << "}").take());
  }

  HttpResponse list(const Request& request, Direction direction) {
    const std::uint64_t limit = request.whole("max_results", 100).value_or(0);
    if (limit < 1 || limit > 1000) refuse("max_results", *request.parameter("max_results"));
    const auto owner = find("id", request.part(2));
    if (!exists(owner) || roster().is(*owner, withdrawn)) return only_error("id", request.part(2), owner);
    PageRequest asked{.owner = *owner, .direction = direction, .limit = limit};
    if (const auto token = request.parameter("pagination_token")) {
      const auto position = read_cursor(asked, *token, true);
      if (!position) refuse("pagination_token", *token);
      asked.position = *position;
    }
    const Page page = cut_page(asked);
    JsonText out;
    out << "{";
    if (!page.entries.empty()) {
      (out << R"("data":)").array(page.entries, [&](AccountKey account) { write_user(out, account); });
    }
    out.next() << R"("meta":{"result_count":)" << page.entries.size();
    if (page.next) out << R"(,"next_token":")" << cursor_for(asked, *page.next) << R"(")";
    return json_reply(200, (out << "}}").take());
  }

  std::vector<QuotaWindow> windows_{routes.size(), quota(300, std::chrono::minutes{15})};
  Fields fields_;  // of the request being served
  const bool post_count_ = quirk("post_count");
  const bool missing_404_ = quirk("missing_404");
  const bool reversed_batches_ = quirk("reversed_batches");
  const bool code_88_ = quirk("code_88");
  const bool usage_cap_ = quirk("usage_cap");
  const bool spend_cap_ = quirk("spend_cap");
  const std::string_view problems_ =
      quirk("old_problem_host") ? "https://api.twitter.com/2/problems/" : "https://api.x.com/2/problems/";
};

}  // namespace

std::unique_ptr<ApiServer> make_twitter(Setup setup) { return std::make_unique<TwitterServer>(std::move(setup)); }

}  // namespace saunter::simulated
