#include <algorithm>

#include "adapters/client/client.hpp"
#include "adapters/client/extent_search.hpp"
#include "adapters/client/text.hpp"
#include "adapters/escaping.hpp"
#include "adapters/networks/all.hpp"
#include "adapters/networks/bluesky_directory.hpp"
#include "adapters/networks/bluesky_relay.hpp"
#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

bool is_did(std::string_view text) {
  return text.starts_with("did:") && pieces_of(text, ":").size() >= 3 && is_word(text, "._:%-") &&
         text.size() <= 2048 && !text.ends_with(':') && !text.ends_with('%');
}

// One malformed handle would fail a whole batch.
bool is_domain_handle(std::string_view text) {
  const auto labels = split_at(text, '.');
  const auto is_label = [](std::string_view label) {
    return is_word(label, "-") && label.size() <= 63 && label.front() != '-' && label.back() != '-';
  };
  return text.size() <= 253 && labels.size() >= 2 && std::ranges::all_of(labels, is_label) &&
         !is_all_digits(labels.back().substr(0, 1));
}

const Dialect& bluesky_dialect() {
  static const Dialect dialect{.title = "Bluesky",
                               .default_url = "https://public.api.bsky.app",
                               .api_prefix = "/xrpc",
                               .has_login = true,
                               .fields = {{"description", "description"}, {"name", "displayName"}},
                               .naming = {.example = "@ann.bsky.social or https://bsky.app/profile/ann.bsky.social",
                                          .hosts = {"bsky.app"},
                                          .is_id = is_did,
                                          .is_handle = is_domain_handle,
                                          .in_link = [](const ProfileLink& link) -> std::optional<Reference> {
                                            if (!link.ends_after(2) || link.path[0] != "profile") return std::nullopt;
                                            return Reference{Reference::Kind::unknown, link.path[1]};
                                          }},
                               .reads_robots = true};
  return dialect;
}

Traits bluesky_traits() {
  return {.costs = {.page_size = 100,
                    .batch_size = 25,
                    .requests_per_second = 10,
                    .extent_requests = ExtentSearch::usual_requests,
                    .register_costs = {RegisterCosts::Kind::logged, directory_page_size}},
          .resolve_batch = 25,
          .positions_are_ids = false,
          .max_parallel = 6,
          .buckets = {polite_pace("requests"),
                      polite_pace("relay"),
                      {.name = "directory", .limit = 5, .window = std::chrono::seconds{5}, .pace = true}}};
}

// A log-in works only on a PDS, and without one the token is never sent.
AdapterSettings for_bluesky(AdapterSettings settings) {
  if (settings.login.starts_with('@')) settings.login.erase(0, 1);
  if (settings.login.empty()) settings.token.clear();
  if (settings.relay_url.empty()) settings.relay_url = settings.url.empty() ? "https://bsky.network" : settings.url;
  if (settings.directory_url.empty())
    settings.directory_url = settings.url.empty() ? "https://plc.directory" : settings.url;
  if (settings.url.empty() && !settings.login.empty()) settings.url = "https://bsky.social";
  return settings;
}

class BlueskyClient final : public Client {
 public:
  explicit BlueskyClient(const AdapterSettings& settings)
      : Client{bluesky_dialect(), settings, bluesky_traits()},
        relay_{server_url(settings.relay_url, "network.relay_url", "/xrpc")},
        directory_{server_url(settings.directory_url, "network.directory_url", "/xrpc")},
        identifier_{settings.login} {}

  Reference parse_reference(const Reference& given) const override {
    const auto parts = pieces_of(given.text, "/");
    const bool is_at_uri = parts.size() > 1 && parts[0] == "at:";
    if (!is_at_uri) return Client::parse_reference(given);
    const bool is_profile = parts.size() == 2 || parts[2] == "app.bsky.actor.profile";
    if (is_profile) return Client::parse_reference({.text = std::string{parts[1]}});
    throw UsageError{fmt::format(
        "\"{}\" is not a link to a profile, but to a record such as a post, list or starter pack; write it like {}",
        excerpt_of(given.text), bluesky_dialect().naming.example)};
  }

 private:
  static bool is_for_directory(const Question& question) {
    return question.is<ReadRegister>() || (question.is<Extent>() && question.as<Extent>()->of_register);
  }
  static bool is_for_relay(const Question& question) {
    return question.is<Probe, Extent>() && !is_for_directory(question);
  }
  bool answers_in_lines(const Question& question) const override { return is_for_directory(question); }

  // One host has one quota for all its methods.
  std::size_t bucket_of(const Question& question) const {
    if (is_for_directory(question)) return directory_ != server_ ? 2 : 0;
    return is_for_relay(question) && relay_ != server_ ? 1 : 0;
  }

  Call build(const Question& question) const override {
    if (question.is<LogIn>()) return {login_request(), "login"};
    const std::vector<Charge> charges{{bucket_of(question)}};
    if (is_for_directory(question)) {
      return {anonymous_get(directory_page_url(directory_, question)), "directory", charges};
    }
    if (is_for_relay(question))
      return {anonymous_get(relay_page_url(relay_, question)), "repos", charges, relay_page_size};
    if (const auto* list = question.as<ListPage>()) {
      auto url =
          api(list->direction == Direction::followers ? "/app.bsky.graph.getFollowers" : "/app.bsky.graph.getFollows");
      url.with("actor", list->owner.id).with("limit", list->limit).with_any("cursor", question.cursor);
      return {get(url), list->name(), charges, list->limit};
    }
    const auto names = names_asked(question);
    auto url = api("/app.bsky.actor.getProfiles");
    for (const auto& name : names) url.with("actors", name);
    return {get(url), "profiles", charges, std::ssize(names)};
  }

  HttpRequest login_request() const {
    if (login_->refresh_token().empty()) {
      return post(api("/com.atproto.server.createSession"), "application/json",
                  fmt::format(R"({{"identifier":{},"password":{}}})", json_quoted(identifier_), json_quoted(token_)));
    }
    auto request = anonymous_get(api("/com.atproto.server.refreshSession"));
    request.method = "POST";
    request.headers.emplace_back("authorization", "Bearer " + login_->refresh_token());
    return request;
  }

  // A log-in's headers describe the log-in quota.
  void note_quota(Reply& reply) override {
    if (!reply.question.is<LogIn>()) reply.report_quota("ratelimit-", bucket_of(reply.question));
  }

  Outcome interpret(Reply& reply) override {
    const auto& question = reply.question;
    if (!reply.succeeded()) return failure(reply);
    if (question.is<LogIn>()) return login_->granted(reply, reply.body["accessJwt"], reply.body["refreshJwt"]);
    if (is_for_directory(question)) return read_directory_page(reply);
    if (is_for_relay(question)) return read_relay_page(reply);
    const auto* list = question.as<ListPage>();
    const auto read = [&](Json profile) { return account(profile, list == nullptr); };
    if (list == nullptr) return matched_to(question, reply.accounts_in(reply.body["profiles"], read));
    Page page{reply.accounts_in(reply.body[list->direction == Direction::followers ? "followers" : "follows"], read)};
    if (state_of(reply.body["subject"]) == AccountState::opted_out) return Unlistable{AccountState::opted_out};
    if (const auto next = reply.body["cursor"].text(); !next.empty()) page.next = next;
    return page;
  }

  AccountRecord account(Json profile, bool has_counts) const {
    AccountRecord record{.id = opaque_id(profile["did"]),
                         .handle = std::string{profile["handle"].text()},
                         .state = state_of(profile),
                         .created_at = profile["createdAt"].iso_time(),
                         .verified = profile["verification"]["verifiedStatus"].text() == "valid"};
    if (record.handle == "handle.invalid") record.handle.clear();
    if (!robots_allow_lists({record.id})) record.state = AccountState::opted_out;
    if (has_counts) {
      record.counts = counts_of(profile["followersCount"], profile["followsCount"]);
      if (!record.counts && record.state == AccountState::ok) record.state = AccountState::hidden_lists;
      record.posts = profile["postsCount"].whole();
    }
    read_fields(profile, record);
    return record;
  }

  static AccountState state_of(Json profile) {
    const auto opts_out = [](Json label) {
      return label["val"].text() == "!no-unauthenticated" && !label["neg"].is_true();
    };
    if (std::ranges::any_of(profile["labels"].items(), opts_out)) return AccountState::opted_out;
    // Accounts that block the logged-in account, or that it blocks, are missing from all lists that it reads.
    const auto viewer = profile["viewer"];
    return viewer["blockedBy"].is_true() || viewer["blocking"] ? AccountState::outside : AccountState::ok;
  }

  static std::optional<AccountState> absence_in(std::string_view error, std::string_view message) {
    if (error == "AccountDeactivated") return AccountState::deactivated;
    if (error == "AccountTakedown") return AccountState::suspended;
    if (error == "HandleNotFound" || message.starts_with("Profile not found") ||
        message.starts_with("Actor not found") || message.starts_with("Unable to resolve handle")) {
      return AccountState::missing;
    }
    return std::nullopt;
  }

  Outcome failure(const Reply& reply) {
    const auto& question = reply.question;
    const int status = reply.status();
    const auto error = reply.body["error"].text(), message = reply.body["message"].text();
    const auto text = fmt::format("{}{}{}", error, message.empty() ? "" : ", ", message);
    if (status == 429) {
      auto wait = reply.asked_wait();
      if (const auto reset = reply.reset_time("ratelimit-"); !wait && reset > reply.now)
        wait = reply.wait_until(*reset);
      return Limited{said(reply, text), wait};
    }
    const bool is_refusal = status == 501 || (status >= 400 && status < 500 && status != 408);
    if (is_for_directory(question) && is_refusal) {
      return Stop{"there is no PLC directory to read (" + said(reply, text) + "); set network.directory_url", false};
    }
    if (is_for_relay(question) && is_refusal) {
      return Stop{"uniform draws need a relay (" + said(reply, text) + "); set network.relay_url, or give walk.seeds",
                  false};
    }
    if (status == 501) return Stop{said(reply, text) + "; check network.url", false};
    if (status == 401 && !login_) {
      return Stop{said(reply, text) + "; this server wants network.login, with an app password as the token"};
    }
    if (status == 401 || (status == 400 && (error == "ExpiredToken" || question.is<LogIn>()))) {
      return token_refused(reply, text);
    }
    if (error == "InvalidToken")
      return Stop{"credentials refused (" + said(reply, text) + "); check network.url and network.login"};
    const auto absence = status == 400 ? absence_in(error, message) : std::nullopt;
    if (absence && names_asked(question).size() == 1) return nobody_there(question, *absence);
    return by_status(reply, text);
  }

  std::string relay_;
  std::string directory_;
  std::string identifier_;
};

}  // namespace

NetworkInfo bluesky_network() {
  return bluesky_dialect().described(
      {.api = "bluesky",
       .population = "The active Bluesky accounts that are connected to the seeds by follows, without those that "
                     "ask not to be shown to logged-out viewers.",
       .everyone = "All Bluesky accounts with a did:plc identity, idle ones too, without those that are deleted, "
                   "deactivated or suspended, or that ask not to be shown to logged-out viewers.",
       .profile_link =
           [](std::string_view, const Subject& account) {
             return is_did(account.id) ? "https://bsky.app/profile/" + account.id : "";
           },
       .make = [](const AdapterSettings& settings) { return make_client<BlueskyClient>(for_bluesky(settings)); }});
}

}  // namespace saunter
