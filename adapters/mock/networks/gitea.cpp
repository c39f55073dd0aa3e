// Gitea 1.25. Accounts outside the population are organisations.

#include <fmt/format.h>

#include <algorithm>

#include "adapters/escaping.hpp"
#include "adapters/mock/networks/all.hpp"

namespace saunter::simulated {
namespace {

class GiteaServer : public ApiServer {
 public:
  using ApiServer::ApiServer;

 private:
  static constexpr StateSet organisations{AccountState::outside};

  HttpResponse answer(const Request& request) override {
    // Gitea has no quota of its own, so this one is a proxy's.
    if (!admit(proxy_quota_)) {
      set_header("retry-after", proxy_quota_.seconds_left(now()));
      return failure(request, 429);
    }
    const std::string_view given = request.credentials("token");
    const TokenState token = check_token(given.empty() ? request.credentials("Bearer") : given);
    if (token == TokenState::wrong || token == TokenState::expired)
      return error(401, "invalid username, password or token");
    // A private account is shown to nobody, and one that opted out only to those who are signed in.
    unseen_ = gone | (token == TokenState::valid ? StateSet{AccountState::hidden_lists} : withdrawn);

    if (request.is_get("api/v1/version")) return json_reply(200, R"({"version":"1.25.5"})");
    if (request.is_get("api/v1/settings/api")) {
      return json_reply(200, fmt::format(R"({{"max_response_items":{},"default_paging_num":30}})", most_entries_));
    }
    if (request.is_get("api/v1/users/search")) return no_search_ ? error(404, "not found") : search(request);
    if (request.is_get("api/v1/users/*")) return one(subject(request, unseen_));
    const bool followers = request.is_get("api/v1/users/*/followers");
    const bool own = request.is_get("api/v1/user");
    if (!followers && !own && !request.is_get("api/v1/users/*/following")) return error(404, "not found");
    if (token == TokenState::absent) return error(401, "token is required");
    return own ? one(key_at(0)) : list(request, followers ? Direction::followers : Direction::following);
  }

  HttpResponse failure(const Request& /*request*/, int status) override {
    return error(status, status == 429 ? "Too Many Requests" : status == 402 ? "Payment Required" : "");
  }

  static HttpResponse error(int status, std::string_view message) {
    return json_reply(status, fmt::format(R"({{"message":{},"url":"/api/swagger"}})", json_quoted(message)));
  }

  AccountKey subject(const Request& request, StateSet left_out) {
    const std::string& name = request.part(3);
    if (const auto account = by_handle(name, left_out)) return *account;
    const auto renamed = roster().find_former_handle(name);
    if (!renamed || roster().is(*renamed, left_out)) {
      throw Refusal{error(404, fmt::format("user redirect does not exist [name: {}]", name))};
    }
    const std::string_view rest = request.target().substr(std::min(
        request.target().find_first_of("/?", std::string_view{"/api/v1/users/"}.size()), request.target().size()));
    throw Refusal{{307, {{"location", fmt::format("/api/v1/users/{}{}", roster().handle(*renamed), rest)}}}};
  }

  void write_user(JsonText& out, AccountKey account) {
    count_record();
    const AccountState state = roster().state(account);
    const std::string handle = roster().handle(account);
    out << R"({"id":)" << roster().id(account) << R"(,"login":")" << handle << R"(","email":")";
    // Nothing but this and a following count of 0 marks an organisation.
    if (state != AccountState::outside) out << handle << "@noreply.example";
    out << R"(","full_name":)" << roster().name(account) << R"(,"is_admin":)" << roster().label(account)
        << R"(,"created":")" << roster().created_at(account)
        << R"(Z","restricted":false,"location":"","website":"","description":)" << roster().description(account)
        << R"(,"visibility":")" << (state == AccountState::opted_out ? "limited" : "public")
        << R"(","followers_count":)" << roster().count(account, Direction::followers) << R"(,"following_count":)"
        << (state == AccountState::outside ? 0 : roster().count(account, Direction::following))
        << R"(,"starred_repos_count":0,"username":")" << handle << R"("})";
  }

  HttpResponse one(AccountKey account) {
    JsonText out;
    write_user(out, account);
    return json_reply(200, out.take());
  }

  std::uint64_t page_size(const Request& request) const {
    const std::uint64_t limit = request.whole("limit", 0).value_or(0);
    return std::min(limit == 0 ? 30 : limit, most_entries_);
  }

  // Without `page`, the whole list comes. The real server also serves a private account's own lists.
  HttpResponse list(const Request& request, Direction direction) {
    const AccountKey owner = subject(request, gone);
    const std::uint64_t number = request.whole("page", 0).value_or(0);
    Page page;
    if (direction == Direction::followers || !roster().is(owner, organisations)) {
      page = cut_numbered_page({.owner = owner,
                                .direction = direction,
                                .limit = number == 0 ? unlimited : page_size(request),
                                .left_out = direction == Direction::followers ? unseen_ | organisations : unseen_},
                               number);
    }
    set_header("x-total-count", std::to_string(page.list_length));
    JsonText out;
    return json_reply(200, out.array(page.entries, [&](AccountKey account) { write_user(out, account); }).take());
  }

  // By `uid`, or else everyone.
  HttpResponse search(const Request& request) {
    const bool everyone = request.whole("uid", 0).value_or(0) == 0;
    const auto account = by_id(request.parameter("uid").value_or(""), unseen_ | organisations);
    std::span<const AccountKey> matches;
    if (account) {
      matches = {&*account, 1};
    } else if (everyone) {
      matches = roster().all_but(unseen_ | organisations);
    }
    const std::uint64_t number = std::clamp<std::uint64_t>(request.whole("page", 1).value_or(1), 1, unlimited);
    set_header("x-total-count", std::to_string(matches.size()));
    JsonText out;
    (out << R"({"ok":true,"data":)")
        .array(slice(matches, (number - 1) * page_size(request), page_size(request)),
               [&](AccountKey match) { write_user(out, match); });
    return json_reply(200, (out << "}").take());
  }

  QuotaWindow proxy_quota_ = quota(unlimited, std::chrono::minutes{1});
  StateSet unseen_ = gone;  // by the caller being served
  const bool no_search_ = quirk("no_search");
  const std::uint64_t most_entries_ = quirk("small_pages") ? 20 : 50;
};

}  // namespace

std::unique_ptr<ApiServer> make_gitea(Setup setup) { return std::make_unique<GiteaServer>(std::move(setup)); }

}  // namespace saunter::simulated
