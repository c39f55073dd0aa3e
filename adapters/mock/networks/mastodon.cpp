// One Mastodon server, version 4.7. Accounts outside the population are remote ones.

#include <fmt/format.h>

#include <algorithm>

#include "adapters/escaping.hpp"
#include "adapters/mock/networks/all.hpp"
#include "base/pieces.hpp"

namespace saunter::simulated {
namespace {

class MastodonServer : public ApiServer {
 public:
  using ApiServer::ApiServer;

 private:
  // A suspended account is still shown, and still on lists.
  static constexpr StateSet deleted{AccountState::deactivated, AccountState::missing};
  static constexpr StateSet undiscoverable = gone | withdrawn | StateSet{AccountState::outside};
  static constexpr std::string_view remote_host = "remote.example";
  // The id of the follow at the top of a list; the ids fall by one from there.
  static constexpr std::uint64_t top_follow_id = 1U << 30;

  HttpResponse answer(const Request& request) override {
    if (!charge(request)) return failure(request, 429);
    const TokenState token = check_token(request.credentials("Bearer"));
    if (token == TokenState::wrong) return error(401, "The access token is invalid");
    if (token == TokenState::expired) return error(401, "The access token was revoked");
    if (token == TokenState::absent && closed_) return error(401, "This method requires an authenticated user");
    origin_ = json_quoted(request.origin());
    origin_.pop_back();

    if (request.is_get("api/v1/accounts/*/followers")) return list(request, Direction::followers);
    if (request.is_get("api/v1/accounts/*/following")) return list(request, Direction::following);
    if (request.is_get("api/v1/accounts/lookup")) return one(look_up(request));
    if (request.is_get("api/v1/accounts/*")) return one(by_id(request.part(3), deleted));
    if (request.is_get("api/v1/accounts") && !before_4_3_) return batch(request);
    if (request.is_get("api/v1/directory") && !no_directory_) return directory(request);
    if (request.is_get("api/v1/instance")) return instance(request);
    return error(404, "Not Found");
  }

  HttpResponse failure(const Request& /*request*/, int status) override {
    if (status == 402) return error(402, "Payment required");
    return error(status, status == 429 ? "Too many requests"
                                       : "There was a temporary problem serving your request, please try again");
  }

  static HttpResponse error(int status, std::string_view text) {
    return json_reply(status, fmt::format(R"({{"error":"{}"}})", text));
  }

  // The headers describe whichever bucket of this request has least left.
  bool charge(const Request& request) {
    const bool pages = std::ranges::any_of(std::array{"max_id", "since_id", "min_id", "page"},
                                           [&](const char* name) { return request.parameter(name).has_value(); });
    const bool admitted = admit(requests_) && (!pages || admit(paging_));
    paging_.advance(now());
    const QuotaWindow& least = pages && paging_.remaining() <= requests_.remaining() ? paging_ : requests_;
    set_header("x-ratelimit-limit", least.limit());
    set_header("x-ratelimit-remaining", least.remaining());
    // The real server adds whole seconds to the present time, and so keeps its fraction.
    const WallTime reset = now() + std::chrono::seconds{least.seconds_left(now())};
    set_header("x-ratelimit-reset",
               fmt::format("{}.{:03}000Z", (JsonText{} << reset).take(), reset.time_since_epoch().count() % 1000));
    return admitted;
  }

  static std::string_view host_of(const Request& request) {
    return request.origin().substr(request.origin().rfind('/') + 1);
  }

  static std::uint64_t page_size(const Request& request) {
    return std::min<std::uint64_t>(request.whole("limit", 40).value_or(0), 80);
  }

  std::optional<AccountKey> look_up(const Request& request) {
    std::string_view acct = request.parameter("acct").value_or("");
    if (acct.starts_with('@')) acct.remove_prefix(1);
    const auto parts = split_at(acct, '@');
    const auto account = parts.empty() ? std::nullopt : by_handle(parts[0], deleted);
    if (!account) return std::nullopt;
    const std::string_view home = roster().state(*account) == AccountState::outside ? remote_host : host_of(request);
    return (parts.size() > 1 ? parts[1] : host_of(request)) == home ? account : std::nullopt;
  }

  void write_account(JsonText& out, AccountKey account) {
    count_record();
    const AccountState state = roster().state(account);
    const bool remote = state == AccountState::outside;
    const bool suspended = state == AccountState::suspended;
    const std::string handle = roster().handle(account);
    const std::string_view home = remote ? R"("https://remote.example)" : std::string_view{origin_};
    // A remote account's counts are those of its home, where it has many more ties.
    const std::int64_t scale = remote ? 10 : 1;
    out << R"({"id":")" << roster().id(account) << R"(","username":")" << handle << R"(","acct":")" << handle;
    if (remote) out << "@" << remote_host;
    out << R"(","uri":)" << home << "/users/" << handle << R"(","url":)" << home << "/@" << handle
        << R"(","display_name":)" << (suspended ? R"("")" : roster().name(account)) << R"(,"note":)"
        << (suspended ? R"("")" : roster().description(account))
        << R"(,"locked":false,"bot":false,"group":false,"discoverable":)" << !undiscoverable.contains(state);
    if (!before_4_3_) out << R"(,"indexable":false,"hide_collections":)" << (state == AccountState::hidden_lists);
    if (!remote) out << R"(,"noindex":)" << (state == AccountState::opted_out);
    if (suspended) out << R"(,"suspended":true)";
    out << R"(,"created_at":")" << WallTime{std::chrono::floor<std::chrono::days>(roster().created_at(account))}
        << R"(.000Z","last_status_at":null,"followers_count":)" << scale * roster().count(account, Direction::followers)
        << R"(,"following_count":)" << scale * roster().count(account, Direction::following) << R"(,"statuses_count":)"
        << roster().posts(account) << R"(,"emojis":[],"fields":[)";
    if (!suspended && roster().label(account)) {
      out << R"({"name":"Site","value":"example.org","verified_at":"2025-01-01T00:00:00.000+00:00"})";
    }
    out << "]}";
  }

  HttpResponse one(std::optional<AccountKey> account) {
    if (!account) return error(404, "Record not found");
    JsonText out;
    write_account(out, *account);
    return json_reply(200, out.take());
  }

  HttpResponse many(std::span<const AccountKey> accounts) {
    JsonText out;
    return json_reply(200, out.array(accounts, [&](AccountKey account) { write_account(out, account); }).take());
  }

  // In the order of the ids as text, and so not that of the request.
  HttpResponse batch(const Request& request) {
    const auto given = request.parameters("id[]");
    const std::set<std::string_view> ids{given.begin(), given.end()};
    if (ids.size() > 40) return error(422, "Mastodon::ValidationError");
    std::vector<AccountKey> found;
    for (const std::string_view id : ids) {
      if (const auto account = by_id(id, deleted)) found.push_back(*account);
    }
    return many(found);
  }

  HttpResponse list(const Request& request, Direction direction) {
    const auto owner = by_id(request.part(3), deleted);
    if (!owner) return error(404, "Record not found");
    if (roster().is(*owner, {AccountState::hidden_lists, AccountState::suspended})) return many({});
    const auto offset_of = [&](std::string_view bound, std::uint64_t fallback) {
      return top_follow_id + 1 - std::min(request.whole(bound, fallback).value_or(fallback), top_follow_id + 1);
    };
    const std::uint64_t start = offset_of("max_id", UINT64_MAX);
    const std::uint64_t end = std::max(start + 1, offset_of("since_id", 0)) - 1;
    const std::uint64_t limit = page_size(request);
    // A server stores only the follows that have a local end.
    const bool remote = roster().state(*owner) == AccountState::outside;
    const Page page = cut_page({.owner = *owner,
                                .direction = direction,
                                .position = start,
                                .limit = std::min(limit, end - start),
                                .left_out = remote ? deleted | StateSet{AccountState::outside} : deleted,
                                .always_full = true});
    HttpResponse response = many(page.entries);
    if (page.entries.empty()) return response;
    const std::string address = fmt::format("{}{}?limit={}", request.origin(), request.path(), limit);
    std::string link = fmt::format(R"(<{}&since_id={}>; rel="prev")", address, top_follow_id - start);
    if (page.entries.size() == limit) {
      link = fmt::format(R"(<{}&max_id={}>; rel="next", {})", address,
                         top_follow_id + 1 - page.next.value_or(start + limit), link);
    }
    response.headers.emplace_back("link", std::move(link));
    return response;
  }

  HttpResponse directory(const Request& request) {
    return many(slice(roster().all_but(undiscoverable), request.whole("offset", 0).value_or(0), page_size(request)));
  }

  HttpResponse instance(const Request& request) const {
    const std::size_t users = roster().all_but(gone | StateSet{AccountState::outside}).size();
    return json_reply(200, fmt::format(R"({{"uri":{},"title":"Simulated","version":"{}",)"
                                       R"("stats":{{"user_count":{},"status_count":0,"domain_count":1}}}})",
                                       json_quoted(host_of(request)), before_4_3_ ? "4.2.0" : "4.7.0", users));
  }

  QuotaWindow requests_ = quota(300, std::chrono::minutes{5}, Duration{0});
  QuotaWindow paging_{requests_.limit(), 3 * requests_.length(), Duration{0}};
  std::string origin_;  // of the request being served, as the start of a JSON string
  const bool closed_ = quirk("closed");
  const bool before_4_3_ = quirk("before_4_3");
  const bool no_directory_ = quirk("no_directory");
};

}  // namespace

std::unique_ptr<ApiServer> make_mastodon(Setup setup) { return std::make_unique<MastodonServer>(std::move(setup)); }

}  // namespace saunter::simulated
