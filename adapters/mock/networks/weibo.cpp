// Sina Weibo's open API v2, under the rules of 2012 or of today. The token belongs to the graph's first account.

#include <fmt/format.h>

#include "adapters/escaping.hpp"
#include "adapters/mock/networks/all.hpp"
#include "base/pieces.hpp"

namespace saunter::simulated {
namespace {

class WeiboServer : public ApiServer {
 public:
  using ApiServer::ApiServer;

 private:
  static constexpr std::chrono::hours beijing{8};
  static constexpr AccountKey token_user = key_at(0);

  HttpResponse answer(const Request& request) override {
    switch (check_token(request.parameter("access_token").value_or(request.credentials("OAuth2")))) {
      case TokenState::absent:
        return error(request, 401, 10006, "source paramter(appkey) is missing");
      case TokenState::wrong:
        return error(request, 401, 21332, "invalid_access_token");
      case TokenState::expired:
        return error(request, 401, 21327, "expired_token");
      case TokenState::valid:
        break;
    }
    if (request.is_get("2/account/rate_limit_status.json")) return quota_status();
    if (request.is_post("oauth2/get_token_info")) return token_info();
    if (!admit(user_quota_)) return failure(request, 429);
    if (!admit(ip_quota_)) return error(request, 403, 10022, "IP requests out of rate limit");

    if (request.is_get("2/users/show.json")) {
      JsonText out;
      write_user(out, subject(request));
      return json_reply(200, out.take());
    }
    if (request.is_get("2/users/counts.json")) return counts(request);
    if (request.is_get("2/users/show_batch.json")) return users(request);
    if (request.is_get("2/friendships/followers.json")) return list(request, Direction::followers, false);
    if (request.is_get("2/friendships/friends.json")) return list(request, Direction::following, false);
    if (request.is_get("2/friendships/followers/ids.json")) return list(request, Direction::followers, true);
    if (request.is_get("2/friendships/friends/ids.json")) return list(request, Direction::following, true);
    return error(request, 404, 10020, "Request api not found!");
  }

  HttpResponse failure(const Request& request, int status) override {
    if (status == 429) return error(request, 403, 10023, "User requests out of rate limit!");
    if (status == 402) return error(request, 402, 10014, "Insufficient app permissions!");
    return status == 503 ? error(request, 503, 10002, "Service unavailable")
                         : error(request, status, 10001, "System error");
  }

  HttpResponse error(const Request& request, int status, int code, std::string_view text) const {
    JsonText out;
    out << R"({"error":")" << text << R"(","error_code":)" << quote_ << code << quote_ << R"(,"request":)"
        << json_quoted(request.path()) << "}";
    return json_reply(errors_200_ && status < 500 && status != 402 ? 200 : status, out.take());
  }

  HttpResponse token_info() const {
    return json_reply(200, fmt::format(R"({{"uid":{},"create_at":{},"expire_in":{}}})", roster().id(token_user),
                                       now().time_since_epoch() / std::chrono::seconds{1},
                                       settings().token_lifetime.value_or(std::chrono::days{30}).count() / 1000));
  }

  HttpResponse quota_status() {
    user_quota_.advance(now());
    ip_quota_.advance(now());
    std::string reset = iso_text(user_quota_.ends_at() + beijing).substr(0, 19);
    reset[10] = ' ';
    JsonText out;
    out << R"({"ip_limit":)" << ip_quota_.limit() << R"(,"remaining_ip_hits":)" << ip_quota_.remaining()
        << R"(,"user_limit":)" << user_quota_.limit() << R"(,"remaining_user_hits":)"
        << (misleading_status_ ? user_quota_.limit() : user_quota_.remaining()) << R"(,"limit_time_unit":")"
        << (user_quota_.length() == std::chrono::days{1} ? "DAYS" : "HOURS") << R"(","reset_time":")" << reset
        << R"(","reset_time_in_seconds":)" << user_quota_.seconds_left(now()) << R"(,"api_rate_limits":[]})";
    return json_reply(200, out.take());
  }

  AccountKey subject(const Request& request) {
    const auto uid = request.parameter("uid");
    const auto name = request.parameter("screen_name");
    if (!uid && !name) throw Refusal{error(request, 400, 10016, "Miss required parameter (uid or screen_name)")};
    if (uid && (name || !parse_whole(*uid)))
      throw Refusal{error(request, 400, 10017, "Parameter (uid)'s value invalid")};
    const auto account = uid ? by_id(*uid) : by_handle(*name);
    if (!account) throw Refusal{error(request, 400, 20003, "User does not exists!")};
    return *account;
  }

  std::vector<AccountKey> batch(const Request& request, std::string_view parameter, std::size_t most) {
    const auto names = split_at(request.parameter(parameter).value_or(""), ',');
    if (names.empty()) throw Refusal{error(request, 400, 20001, "IDs is null")};
    if (names.size() > most) throw Refusal{error(request, 400, 20009, "Too many ids")};
    std::vector<AccountKey> found;
    for (const std::string_view name : names) {
      if (const auto account = parameter == "uids" ? by_id(name) : by_handle(name)) found.push_back(*account);
    }
    return found;
  }

  HttpResponse counts(const Request& request) {
    JsonText out;
    out.array(batch(request, "uids", 100), [&](AccountKey account) {
      count_record();
      out << R"({"id":)" << quote_ << roster().id(account) << quote_;
      write_counts(out, account);
      out << R"(,"private_friends_count":0})";
    });
    return json_reply(200, out.take());
  }

  HttpResponse users(const Request& request) {
    if (today_ || no_batches_) return error(request, 403, 10014, "Insufficient app permissions!");
    JsonText out;
    (out << R"({"users":)")
        .array(batch(request, request.parameter("screen_name") ? "screen_name" : "uids", 20),
               [&](AccountKey account) { write_user(out, account); });
    return json_reply(200, (out << "}").take());
  }

  HttpResponse list(const Request& request, Direction direction, bool ids_only) {
    const AccountKey owner = subject(request);
    const bool foreign = today_ && owner != token_user;
    if (foreign && !empty_foreign_lists_) {
      return error(request, 403, 21335, "uid must be the current user");
    }
    if (roster().is(owner, withdrawn)) return error(request, 400, 10013, "Invalid weibo user");
    const std::uint64_t most = today_ ? 5 : ids_only ? 5000 : 200;
    const std::uint64_t count = request.whole("count", today_ ? 5 : ids_only ? 500 : 50).value_or(0);
    const auto cursor = request.whole("cursor", 0);
    if (count == 0 || !cursor || (strict_count_ && count > most)) {
      return error(request, 400, 10017, "Parameter (count or cursor)'s value invalid");
    }
    // Today a following list shows only users of the same app, of whom there are none.
    const bool withheld = foreign || (today_ && direction == Direction::following);
    const Page page = withheld ? Page{}
                               : cut_page({.owner = owner,
                                           .direction = direction,
                                           .position = *cursor,
                                           .limit = std::min(count, most),
                                           .cap = direction == Direction::followers ? 5000 : unlimited});
    if (bare_empty_ && page.entries.empty() && !page.next) return json_reply(200, "[]");
    JsonText out;
    (out << (ids_only ? R"({"ids":)" : R"({"users":)")).array(page.entries, [&](AccountKey account) {
      if (!ids_only) return write_user(out, account);
      count_record();
      out << roster().id(account);
    });
    out << R"(,"next_cursor":)" << page.next.value_or(0) << R"(,"previous_cursor":)"
        << *cursor - std::min(*cursor, count) << R"(,"total_number":)" << roster().count(owner, direction) << "}";
    return json_reply(200, out.take());
  }

  void write_counts(JsonText& out, AccountKey account) const {
    const bool withheld = today_ && account != token_user;
    if (withheld && !zero_counts_) return;
    const auto write = [&](std::string_view name, std::int64_t count) {
      out << name << quote_ << (withheld ? 0 : count) << quote_;
    };
    write(R"(,"followers_count":)", roster().count(account, Direction::followers));
    write(R"(,"friends_count":)", roster().count(account, Direction::following));
    write(R"(,"statuses_count":)", roster().posts(account));
  }

  // Tue Mar 04 05:06:07 +0800 2014
  static void write_time(JsonText& out, WallTime time) {
    constexpr std::string_view weekdays = "Sun Mon Tue Wed Thu Fri Sat ";
    constexpr std::string_view months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ";
    const auto day = std::chrono::floor<std::chrono::days>(time + beijing);
    const std::string text = (JsonText{} << time + beijing).take();
    const std::string_view iso = text;
    out << weekdays.substr(4 * std::chrono::weekday{day}.c_encoding(), 4)
        << months.substr(4 * (static_cast<unsigned>(std::chrono::year_month_day{day}.month()) - 1), 4)
        << iso.substr(8, 2) << " " << iso.substr(11) << " +0800 " << iso.substr(0, 4);
  }

  void write_user(JsonText& out, AccountKey account) {
    count_record();
    const std::string handle = roster().handle(account);
    out << R"({"id":)" << roster().id(account) << R"(,"idstr":")" << roster().id(account) << R"(","screen_name":")"
        << handle << R"(","name":")" << handle << R"(","province":"11","city":"5","location":"北京","gender":")"
        << (index_of(account) % 2 == 0 ? "f" : "m") << R"(","description":)" << roster().description(account)
        << R"(,"verified":)" << roster().label(account);
    write_counts(out, account);
    write_time(out << R"(,"created_at":")", roster().created_at(account));
    out << R"("})";
  }

  const bool today_ = settings().todays_rules;
  QuotaWindow user_quota_ =
      today_ ? quota(100, std::chrono::days{1}, beijing) : quota(1000, std::chrono::hours{1}, beijing);
  QuotaWindow ip_quota_ = quota(today_ ? 15'000 : 10'000, std::chrono::hours{1}, beijing);
  const std::string_view quote_ = quirk("quoted_numbers") ? "\"" : "";
  const bool no_batches_ = quirk("no_batches");
  const bool errors_200_ = quirk("errors_200");
  const bool bare_empty_ = quirk("bare_empty");
  const bool strict_count_ = quirk("strict_count");
  const bool misleading_status_ = quirk("misleading_status");
  const bool empty_foreign_lists_ = quirk("empty_foreign_lists");
  const bool zero_counts_ = quirk("zero_counts");
};

}  // namespace

std::unique_ptr<ApiServer> make_weibo(Setup setup) { return std::make_unique<WeiboServer>(std::move(setup)); }

}  // namespace saunter::simulated
