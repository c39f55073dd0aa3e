// Bluesky at one address: the AppView, a PDS's login and quota, the relay and the PLC directory.

#include <fmt/format.h>

#include <algorithm>

#include "adapters/escaping.hpp"
#include "adapters/mock/networks/all.hpp"
#include "base/ascii.hpp"
#include "base/random.hpp"
#include "sampling/graph/sign_up_log.hpp"

namespace saunter::simulated {
namespace {

class BlueskyServer : public ApiServer {
 public:
  using ApiServer::ApiServer;

 private:
  static constexpr std::string_view did_prefix = "did:plc:";
  static constexpr std::string_view did_letters = "abcdefghijklmnopqrstuvwxyz234567";
  static constexpr std::string_view domain = ".test";

  HttpResponse answer(const Request& request) override {
    if (request.is_get("xrpc/com.atproto.sync.listRepos")) return repos(request);
    charge(request, reads_);
    if (request.is_get("export") && !no_directory_) return operations(request);
    if (request.is_post("xrpc/com.atproto.server.createSession")) return log_in(request);
    if (request.is_post("xrpc/com.atproto.server.refreshSession")) return refresh(request);
    if (login_required_ || request.headers().find("authorization")) check_session_token(request, "access");
    if (request.is_get("xrpc/app.bsky.graph.getFollowers")) return list(request, Direction::followers);
    if (request.is_get("xrpc/app.bsky.graph.getFollows")) return list(request, Direction::following);
    if (request.is_get("xrpc/app.bsky.actor.getProfiles")) return profiles(request);
    if (request.is_get("xrpc/app.bsky.actor.getProfile")) return profile(request);
    if (request.is_get("xrpc/com.atproto.identity.resolveHandle")) return resolve(request);
    if (request.has_path("xrpc/*")) return error(501, "MethodNotImplemented", "Method Not Implemented");
    return error(404, "NotFound", "Not Found");
  }

  HttpResponse failure(const Request& /*request*/, int status) override {
    switch (status) {
      case 402:
        return error(402, "PaymentRequired", "Payment Required");
      case 429:
        return error(429, "RateLimitExceeded", "Rate Limit Exceeded");
      case 502:
        return error(502, "UpstreamFailure", "Upstream Failure");
      case 503:
        return error(503, "NotEnoughResources", "Not Enough Resources");
      default:
        return error(status, "InternalServerError", "Internal Server Error");
    }
  }

  static HttpResponse error(int status, std::string_view name, std::string_view message) {
    return json_reply(status, fmt::format(R"({{"error":"{}","message":{}}})", name, json_quoted(message)));
  }
  static Refusal invalid(std::string_view message) { return Refusal{error(400, "InvalidRequest", message)}; }

  // The headers describe the last window that was charged.
  void charge(const Request& request, QuotaWindow& window) {
    const bool admitted = admit(window);
    if (!no_limit_headers_) {
      report_quota("ratelimit-", window);
      set_header("ratelimit-policy", fmt::format("{};w={}", window.limit(), window.length() / std::chrono::seconds{1}));
      if (!admitted) set_header("retry-after", window.seconds_left(now()));
    }
    if (!admitted) throw Refusal{failure(request, 429)};
  }

  HttpResponse new_session() const {
    return json_reply(
        200, fmt::format(R"({{"accessJwt":"{}","refreshJwt":"{}","did":"{}","handle":"{}{}","active":true}})",
                         issue_token("access", access_token_lifetime()), issue_token("refresh", std::chrono::days{90}),
                         did(key_at(0)), roster().handle(key_at(0)), domain));
  }

  void check_session_token(const Request& request, std::string_view kind) const {
    const TokenState token = check_issued_token(kind, request.credentials("Bearer"));
    if (token == TokenState::absent) throw Refusal{error(401, "AuthMissing", "Authentication Required")};
    if (token == TokenState::wrong) throw Refusal{error(400, "InvalidToken", "Token could not be verified")};
    if (token == TokenState::expired) throw Refusal{error(400, "ExpiredToken", "Token has expired")};
  }

  HttpResponse log_in(const Request& request) {
    charge(request, daily_logins_);
    charge(request, logins_);
    const std::string password = json_member(request.body(), "password");
    if (password.empty() || json_member(request.body(), "identifier").empty()) {
      throw invalid(R"(Input must have the properties "identifier" and "password")");
    }
    if (password != settings().token.value_or(password)) {
      return error(401, "AuthenticationRequired", "Invalid identifier or password");
    }
    count_login();
    return new_session();
  }

  HttpResponse refresh(const Request& request) {
    check_session_token(request, "refresh");
    if (!spend_refresh_token(request.credentials("Bearer"), refresh_grace_)) {
      return error(400, "ExpiredToken", "Token has been revoked");
    }
    return new_session();
  }

  // 11 letters that look random, then the account's id in 13.
  static std::string did_of_number(std::uint64_t id) {
    const std::uint64_t noise = Rng{id}.next();
    const std::uint64_t masked = id ^ Rng { noise >> 9 }.next();
    std::string text{did_prefix};
    for (int shift = 59; shift >= 9; shift -= 5) text += did_letters[noise >> shift & 31];
    for (int shift = 60; shift >= 0; shift -= 5) text += did_letters[masked >> shift & 31];
    return text;
  }

  std::string did(AccountKey account) const { return did_of_number(roster().graph().id(account)); }

  std::optional<AccountKey> find_did(std::string_view text) {
    if (text.size() != did_prefix.size() + 24) return std::nullopt;
    const auto number = [&](std::size_t start, std::size_t size) {
      std::uint64_t value = 0;
      for (const char letter : text.substr(did_prefix.size() + start, size))
        value = value << 5 | did_letters.find(letter);
      return value;
    };
    const auto account = roster().graph().find(number(11, 13) ^ Rng{number(0, 11)}.next());
    return account && did(*account) == text ? named(account, {}) : std::nullopt;
  }

  // An account in any state.
  std::optional<AccountKey> find_actor(std::string_view actor) {
    if (actor.starts_with("did:") && actor.find(':', 5) < actor.size() - 1) return find_did(actor);
    const std::string handle = ascii_lower(actor);
    if (!is_word(handle, "-.") || handle.find('.') == std::string::npos || handle.starts_with('.') ||
        handle.ends_with('.')) {
      throw invalid("Error: actor must be a valid did or a handle");
    }
    return handle.ends_with(domain) ? by_handle(actor.substr(0, actor.size() - domain.size()), {}) : std::nullopt;
  }

  void write_profile(JsonText& out, AccountKey account, bool with_counts) const {
    const std::string id = did(account);
    out << R"({"did":")" << id << R"(","handle":")" << roster().handle(account) << domain << R"(","displayName":)"
        << roster().name(account) << R"(,"description":)" << roster().description(account) << R"(,"createdAt":")"
        << roster().created_at(account) << R"(.000Z","labels":[)";
    if (roster().is(account, withdrawn)) {
      out << R"({"src":")" << id << R"(","uri":"at://)" << id
          << R"(/app.bsky.actor.profile/self","val":"!no-unauthenticated","cts":")" << roster().created_at(account)
          << R"(.000Z"})";
    }
    out << "]";
    if (roster().label(account)) {
      out << R"(,"verification":{"verifications":[],"verifiedStatus":"valid","trustedVerifierStatus":"none"})";
    }
    if (with_counts) {
      out << R"(,"followersCount":)" << roster().count(account, Direction::followers) << R"(,"followsCount":)"
          << roster().count(account, Direction::following) << R"(,"postsCount":)" << roster().posts(account);
    }
    out << "}";
  }

  HttpResponse resolve(const Request& request) {
    const std::string_view handle = request.parameter("handle").value_or("");
    const auto account = handle.starts_with("did:") ? std::nullopt : find_actor(handle);
    if (!exists(account)) throw invalid("Unable to resolve handle");
    return json_reply(200, fmt::format(R"({{"did":"{}"}})", did(*account)));
  }

  HttpResponse profile(const Request& request) {
    const auto account = find_actor(request.parameter("actor").value_or(""));
    const AccountState state = account ? roster().state(*account) : AccountState::missing;
    if (state == AccountState::missing) throw invalid("Profile not found");
    if (state == AccountState::deactivated) return error(400, "AccountDeactivated", "Account is deactivated");
    if (state == AccountState::suspended) return error(400, "AccountTakedown", "Account has been suspended");
    count_record();
    JsonText out;
    write_profile(out, *account, true);
    return json_reply(200, out.take());
  }

  HttpResponse profiles(const Request& request) {
    const auto actors = request.parameters("actors");
    if (actors.empty()) throw invalid(R"(Error: Params must have the property "actors")");
    if (actors.size() > 25) throw invalid("Error: actors must not have more than 25 elements");
    std::vector<AccountKey> found;
    for (const std::string_view actor : actors) {
      if (const auto account = find_actor(actor); exists(account)) found.push_back(*account);
    }
    JsonText out;
    (out << R"({"profiles":)").array(found, [&](AccountKey account) {
      count_record();
      write_profile(out, account, true);
    });
    return json_reply(200, (out << "}").take());
  }

  HttpResponse list(const Request& request, Direction direction) {
    const std::uint64_t limit = request.whole("limit", 50).value_or(0);
    if (limit < 1 || limit > 100) throw invalid("Error: limit must be an integer from 1 to 100");
    const std::string_view actor = request.parameter("actor").value_or("");
    const auto owner = find_actor(actor);
    if (!exists(owner)) throw invalid(fmt::format("Actor not found: {}", actor));
    PageRequest asked{.owner = *owner, .direction = direction, .limit = limit};
    Page page;
    if (const std::string_view cursor = request.parameter("cursor").value_or(""); cursor.find("::") == cursor.npos) {
      const auto position = cursor.empty() ? 0 : read_cursor(asked, cursor);
      if (!position) return failure(request, 500);
      asked.position = *position;
      page = cut_page(asked);
    }
    if (trailing_page_ && !page.next && !page.entries.empty()) page.next = page.list_length;
    JsonText out;
    write_profile(out << R"({"subject":)", *owner, false);
    (out << (direction == Direction::followers ? R"(,"followers":)" : R"(,"follows":)"))
        .array(page.entries, [&](AccountKey account) {
          count_record();
          write_profile(out, account, false);
        });
    if (page.next) out << R"(,"cursor":")" << cursor_for(asked, *page.next) << R"(")";
    return json_reply(200, (out << "}").take());
  }

  // An account's row is its key plus 1, and accounts that are gone or have never posted leave gaps.
  HttpResponse repos(const Request& request) {
    const std::uint64_t limit = request.whole("limit", 500).value_or(0);
    const auto cursor = request.parameter("cursor") == "" ? 0 : request.whole("cursor", 0);
    if (limit < 1 || limit > 1000 || !cursor) return error(400, "BadRequest", "invalid limit or cursor");
    if (roster().lie() == Lie::empty_register) return json_reply(200, R"({"repos":[]})");
    std::vector<AccountKey> rows;
    for (std::uint64_t index = *cursor; index < roster().graph().size() && rows.size() < limit; ++index) {
      if (!roster().is(key_at(index), gone) && roster().posts(key_at(index)) > 0) rows.push_back(key_at(index));
    }
    JsonText out;
    (out << R"({"repos":)").array(rows, [&](AccountKey account) {
      count_record();
      out << R"({"did":")" << did(account) << R"(","head":"bafyreia","rev":"3kabcdefgh22b","active":true})";
    });
    if (rows.size() == limit && limit >= 2) out << R"(,"cursor":")" << index_of(rows.back()) + 1 << R"(")";
    return json_reply(200, (out << "}").take());
  }

  // Without sequence numbers it is the older directory, which reads `after` as a date and starts from the beginning.
  HttpResponse operations(const Request& request) {
    const auto after = request.whole("after", 0);
    const auto count = request.whole("count", 10);
    if (!after || count < 1U) return json_reply(400, R"({"message":"Invalid after or count parameter"})");
    if (roster().lie() == Lie::empty_register) return {200, {{"content-type", "application/jsonlines"}}};
    if (log_.empty()) log_ = sign_up_log(roster().graph(), settings().seed);
    JsonText out;
    std::uint64_t lines = 0;
    for (std::uint64_t position = old_directory_ ? 0 : *after;
         position < log_.size() && lines < std::min<std::uint64_t>(*count, 1000); ++position) {
      const auto [kind, account] = log_[position];
      if (kind == LoggedEvent::Kind::gap) continue;
      out << (lines++ > 0 ? "\n{" : "{");
      if (!old_directory_) out << R"("type":"sequenced_op","seq":)" << position + 1 << ",";
      out << R"("did":")" << (account == no_account ? did_of_number(~position) : did(account))
          << R"(","cid":"bafyreia","createdAt":"2026-01-01T00:00:00.000Z","operation":{"type":"plc_operation","prev":)"
          << (kind == LoggedEvent::Kind::change ? R"("bafyreib")" : "null") << "}}";
    }
    return {200, {{"content-type", "application/jsonlines"}}, out.take()};
  }

  std::vector<LoggedEvent> log_;
  const bool no_directory_ = quirk("no_directory");
  const bool old_directory_ = quirk("old_directory");
  QuotaWindow reads_ = quota(3000, std::chrono::minutes{5});
  QuotaWindow logins_{30, std::chrono::minutes{5}};
  QuotaWindow daily_logins_{300, std::chrono::days{1}};
  const bool login_required_ = quirk("login_required");
  const Duration refresh_grace_ = std::chrono::hours{quirk("single_use_refresh") ? 0 : 2};
  const bool no_limit_headers_ = quirk("no_limit_headers");
  const bool trailing_page_ = quirk("trailing_page");
};

}  // namespace

std::unique_ptr<ApiServer> make_bluesky(Setup setup) { return std::make_unique<BlueskyServer>(std::move(setup)); }

}  // namespace saunter::simulated
