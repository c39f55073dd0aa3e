#include <algorithm>

#include "adapters/client/client.hpp"
#include "adapters/client/text.hpp"
#include "adapters/escaping.hpp"
#include "adapters/networks/all.hpp"
#include "base/ascii.hpp"

namespace saunter {
namespace {

std::optional<Reference> in_twitter_link(const ProfileLink& link) {
  using Kind = Reference::Kind;
  const auto& path = link.path;
  if (path[0] == "i") {
    return path.size() == 3 && path[1] == "user" ? std::optional{Reference{Kind::id, path[2]}} : std::nullopt;
  }
  if (path[0] == "intent") {
    const auto id = link.address.parameter("user_id");
    return id.empty() ? Reference{Kind::handle, link.address.parameter("screen_name")} : Reference{Kind::id, id};
  }
  for (const auto* page : {"home", "search", "explore", "hashtag", "settings", "messages", "notifications"}) {
    if (path[0] == page) return std::nullopt;
  }
  if (!link.ends_after(1, {"with_replies", "media", "highlights"})) return std::nullopt;
  return Reference{Kind::handle, path[0]};
}

const Dialect& twitter_dialect() {
  static const Dialect dialect{
      .title = "X",
      .default_url = "https://api.x.com",
      .api_prefix = "/2",
      .has_login = true,
      .fields = {{"description", "description"},
                 {"location", "location"},
                 {"name", "name"},
                 {"verified_type", "verified_type"}},
      .naming = {.example = "@ann_x or https://x.com/ann_x",
                 .hosts = {"x.com", "twitter.com"},
                 .is_id = is_decimal_id,
                 .is_handle = [](std::string_view text) { return is_word(text, "_") && text.size() <= 20; },
                 .in_link = in_twitter_link}};
  return dialect;
}

Traits twitter_traits() {
  constexpr std::chrono::minutes window{15};
  return {.costs = {.page_size = 1000,
                    .batch_size = 100,
                    .lists_carry_counts = true,
                    .price_per_record = Money{10'000},
                    .requests_per_second = 2 * 300 / 900.0,  // each direction has its own quota
                    .probe_batch = 100,
                    .probes_carry_counts = true},
          .resolve_batch = 100,
          .buckets = {{"followers", 300, window},
                      {"following", 300, window},
                      {"users", 300, window},
                      {"users_by", 300, window}},
          .draws = Draws::on_request,
          .id_ranges = {{1, 5'000'000'000}}};  // later ids are too sparse to hit
}

// One of X's problem objects: the body of an error, or an entry of `errors`.
struct TwitterProblem {
  explicit TwitterProblem(Json problem) : json{problem}, type{problem["type"].text()} {
    type.remove_prefix(type.rfind('/') + 1);  // the URL before it varies
  }

  std::string message() const {
    for (const auto text : {json["detail"], json["title"], json["error_description"], json["message"]}) {
      if (!text.text().empty()) return std::string{text.text()} + first_cause(": ");
    }
    return first_cause("");
  }

  std::string first_cause(std::string_view separator) const {
    const auto causes = json["errors"].items();
    return causes.empty() ? "" : std::string{separator} + TwitterProblem{causes[0]}.message();
  }

  // What it says of an account, if it is about one.
  std::optional<AccountState> state() const {
    if (json["resource_type"] && json["resource_type"].text() != "user") return std::nullopt;
    if (type == "not-authorized-for-resource" || type == "disallowed-resource") return AccountState::hidden_lists;
    if (type != "resource-not-found" && type != "resource-unavailable") return std::nullopt;
    const bool suspended = json["title"].text() == "Forbidden" || mentions(json["detail"].text(), "been suspended");
    return suspended ? AccountState::suspended : AccountState::missing;
  }

  std::string account() const { return json["resource_id"].scalar().value_or(json["value"].scalar().value_or("")); }
  bool is_about_a_field() const { return type.find("field") != std::string_view::npos; }

  Json json;
  std::string_view type;
};

class TwitterClient final : public Client {
 public:
  explicit TwitterClient(const AdapterSettings& settings)
      : Client{twitter_dialect(), settings, twitter_traits()}, client_id_{settings.login} {
    for (const auto key : field_keys_) user_fields_.append(",").append(key);
  }

 private:
  // Each endpoint has its own, in the order of `twitter_traits`.
  static std::size_t bucket_of(const Question& question) {
    if (const auto* list = question.as<ListPage>()) return static_cast<std::size_t>(list->direction);
    return question.is<Resolve>() ? 3 : 2;
  }

  Call build(const Question& question) const override {
    if (question.is<LogIn>()) return refresh_call();
    const std::vector<Charge> charges{{bucket_of(question)}};
    if (const auto* list = question.as<ListPage>()) {
      auto url = api("/users").segment(list->owner.id).segment(list->name());
      url.with("max_results", list->limit).with("user.fields", user_fields_);
      return {get(url.with_any("pagination_token", question.cursor)), list->name(), charges, list->limit};
    }
    const bool by_handle = question.is<Resolve>();
    const auto names = names_asked(question);
    auto url = api(by_handle ? "/users/by" : "/users");
    url.with(by_handle ? "usernames" : "ids", comma_list(names)).with("user.fields", user_fields_);
    return {get(url), by_handle ? "users_by" : "users", charges, std::ssize(names)};
  }

  Call refresh_call() const {
    const auto& secret = login_->refresh_token().empty() ? token_ : login_->refresh_token();
    const auto form = fmt::format("grant_type=refresh_token&refresh_token={}&client_id={}", url_encoded(secret),
                                  url_encoded(client_id_));
    return {post(api("/oauth2/token"), "application/x-www-form-urlencoded", form), "login"};
  }

  void note_quota(Reply& reply) override {
    if (!reply.question.is<LogIn>()) reply.report_quota("x-rate-limit-", bucket_of(reply.question));
  }

  Outcome interpret(Reply& reply) override {
    if (!reply.succeeded() && !(reply.status() == 404 && names_an_account(reply.body))) return failure(reply);
    if (reply.question.is<LogIn>()) {
      if (!reply.succeeded()) return failure(reply);
      return login_->granted(reply, reply.body["access_token"], reply.body["refresh_token"]);
    }
    const auto data = reply.body["data"];
    auto accounts =
        data ? reply.accounts_in(data, [&](Json user) { return account(user); }) : std::vector<AccountRecord>{};

    const auto problems = problems_in(reply.body);
    for (const auto& problem : problems) {
      if (problem.type == "invalid-request") return bad_request(reply, problem.message());
      if (!problem.state() && !problem.is_about_a_field() && (accounts.empty() || problem.type == "internal-error")) {
        Fault fault{said(reply, problem.message())};
        if (reply.question.is<ListPage>() && !accounts.empty()) {
          fault.sound_part = std::get<Page>(std::get<Answer>(page(reply, accounts, problems)));
        }
        return fault;
      }
    }
    if (reply.question.is<ListPage>()) return page(reply, std::move(accounts), problems);
    return profiles(reply, std::move(accounts), problems);
  }

  static std::vector<TwitterProblem> problems_in(Json body) {
    std::vector<TwitterProblem> problems;
    for (const auto entry : body["errors"].items()) problems.emplace_back(entry);
    if (problems.empty() && body["type"]) problems.emplace_back(body);
    return problems;
  }

  static bool names_an_account(Json body) {
    return std::ranges::any_of(problems_in(body), [](const auto& problem) { return problem.state().has_value(); });
  }

  static Outcome page(const Reply& reply, std::vector<AccountRecord> entries,
                      const std::vector<TwitterProblem>& problems) {
    const auto meta = reply.body["meta"];
    for (const auto& problem : problems) {
      const auto state = problem.state();
      if (!state) continue;
      auto id = problem.account();
      if (id == reply.question.as<ListPage>()->owner.id || !is_decimal_id(id)) {
        if (!reply.body["data"]) return Unlistable{*state};
      } else if (std::ranges::find(entries, id, &AccountRecord::id) == entries.end()) {
        entries.push_back({.id = std::move(id), .state = *state});
      }
    }
    // Without `meta` there is no telling whether the list goes on.
    if (!meta.is_object()) throw MalformedReply{"the page lacks its meta object"};
    Page answer{std::move(entries)};
    if (const auto next = meta["next_token"].text(); !next.empty()) answer.next = next;
    return answer;
  }

  static Outcome profiles(const Reply& reply, std::vector<AccountRecord> found,
                          const std::vector<TwitterProblem>& problems) {
    if (found.empty() && problems.empty()) throw MalformedReply{"it has neither data nor errors"};
    if (!std::ranges::all_of(found, [](const auto& user) { return user.counts.has_value(); })) {
      throw MalformedReply{"a profile in it lacks public_metrics"};
    }
    for (const auto& problem : problems) {
      const auto state = problem.state();
      if (!state) continue;
      const auto name = problem.account();
      if (name.empty() && found.empty() && names_asked(reply.question).size() == 1)
        return nobody_there(reply.question, *state);
      if (*state == AccountState::missing) continue;
      found.push_back(reply.question.is<Resolve>() ? AccountRecord{.handle = name, .state = *state}
                                                   : AccountRecord{.id = name, .state = *state});
    }
    return matched_to(reply.question, found);
  }

  AccountRecord account(Json user) const {
    const auto metrics = user["public_metrics"];
    AccountRecord record{.id = decimal_id(user["id"]),
                         .handle = std::string{user["username"].text()},
                         .counts = counts_of(metrics["followers_count"], metrics["following_count"]),
                         .created_at = user["created_at"].iso_time(),
                         .posts = metrics["tweet_count"].whole(),
                         .verified = user["verified"].flag(),
                         .is_protected = user["protected"].flag()};
    if (!record.posts) record.posts = metrics["post_count"].whole();
    if (record.is_protected == true) record.state = AccountState::hidden_lists;
    read_fields(user, record);
    return record;
  }

  Outcome bad_request(const Reply& reply, std::string_view message) const {
    if (!reply.question.cursor.empty() && mentions(reply.response.body, "pagination_token")) return CursorExpired{};
    return Stop{said(reply, message) + "; the request or network.url is wrong", false};
  }

  Outcome failure(const Reply& reply) {
    const TwitterProblem problem{reply.body};
    const auto message = problem.message();
    const int status = reply.status();
    if (problem.type == "usage-capped") return Stop{"usage cap reached (" + said(reply, message) + ")"};
    if (status == 429) return Limited{said(reply, message), reply.asked_wait(), std::chrono::seconds{10}};
    if (status == 401 || (status == 400 && reply.question.is<LogIn>())) return token_refused(reply, message);
    if (status == 400) return bad_request(reply, message);
    if (status == 402) return Stop{"out of credits (" + said(reply, message) + "); buy more in X's developer console"};
    if (status == 403 && reply.body["title"].text() == "SpendCapReached") {
      const auto reset = reply.body["reset_date"].iso_time();
      return Stop{fmt::format("spending limit reached until {}; raise it in X's developer console, or wait",
                              reset ? iso_text(*reset).substr(0, 10) : "the next billing cycle")};
    }
    if (status == 403) return Stop{"plan or token cannot use this endpoint (" + said(reply, message) + ")"};
    return by_status(reply, message);
  }

  std::string client_id_;
  std::string user_fields_ = "public_metrics,protected,created_at,verified";
};

}  // namespace

NetworkInfo twitter_network() {
  return twitter_dialect().described(
      {.api = "twitter",
       .needs_token = true,
       .population = "The accounts on X that are connected to the seeds by follows.",
       .everyone = "The accounts on X whose ids lie in the ranges that were drawn from.",
       .profile_link = [](std::string_view,
                          const Subject& account) { return Url{"https://x.com/i/user"}.segment(account.id).text(); },
       .make = make_client<TwitterClient>});
}

}  // namespace saunter
