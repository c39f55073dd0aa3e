#include "adapters/networks/github_graphql.hpp"

#include <algorithm>
#include <utility>

#include "adapters/client/text.hpp"
#include "adapters/escaping.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

constexpr std::uint32_t largest_graphql_size = 100;

std::string login_variable(std::string_view login) { return R"("l":)" + json_quoted(login); }

// A look-up's cursor holds what is known of logins, the latest last: "id=login" as REST found it, "id=" for nobody,
// and "id=?" where the login that we had is no longer that account's.
std::optional<std::string> login_in_cursor(std::string_view cursor, const std::string& id) {
  std::optional<std::string> login;
  for (const auto entry : pieces_of(cursor, " ")) {
    if (entry.starts_with(id + "=")) login = url_decoded(entry.substr(id.size() + 1));
  }
  return login;
}

// The logins to ask GraphQL for, once there is no id left for REST.
struct GithubLogins {
  explicit GithubLogins(const Question& question) {
    if (const auto* resolve = question.as<Resolve>()) {
      known = resolve->handles;
      return;
    }
    for (const auto& [id, handle] : std::get<LookUp>(question.kind).accounts) {
      const auto login = login_in_cursor(question.cursor, id).value_or(handle.empty() ? "?" : handle);
      if (login == "?") {
        unknown_id = id;
      } else if (!login.empty()) {
        known.push_back(login);
      }
    }
  }

  std::vector<std::string> known;
  std::optional<std::string> unknown_id;
};

}  // namespace

GithubGraphqlClient::GithubGraphqlClient(const AdapterSettings& settings)
    : GithubRestClient{settings}, selection_{"databaseId login createdAt followers{totalCount} following{totalCount}"} {
  traits_.costs.lists_carry_counts = true;
  traits_.costs.probes_carry_counts = false;
  traits_.costs.requests_per_second = 5000 / 2.0 / 3600;  // a full page costs two points
  traits_.resizable_pages = true;
  traits_.small_pages_save_quota = true;
  traits_.buckets[core_bucket].limit = 5000;
  traits_.buckets.push_back({"graphql", 5000, std::chrono::hours{1}});
  traits_.buckets.push_back(
      {.name = "graphql_secondary", .limit = 2000, .window = std::chrono::minutes{1}, .pace = true});
  set_size(largest_graphql_size);
  std::ranges::replace(field_keys_, std::string_view{"site_admin"}, std::string_view{"isSiteAdmin"});
  for (const auto key : field_keys_) selection_.append(" ").append(key);
}

Call GithubGraphqlClient::build(const Question& question) const {
  if (question.is<Probe, ReadRegister, Extent>()) return GithubRestClient::build(question);
  if (const auto* list = question.as<ListPage>()) {
    const auto renamed = renamed_.find(list->owner.id);
    const auto& login = renamed == renamed_.end() ? list->owner.handle : renamed->second.login;
    if (login.empty()) return rest_call(api("/user").segment(list->owner.id), list->name(), 1);
    const auto size = std::min(list->limit, size_);
    const auto query = fmt::format(
        "query($l:String!,$c:String){{user(login:$l){{databaseId {}(first:{},after:$c)"
        "{{pageInfo{{hasNextPage endCursor}} nodes{{{}}}}}}}}}",
        list->name(), size, selection_);
    const auto variables = fmt::format(R"({},"c":{})", login_variable(login),
                                       question.cursor.empty() ? "null" : json_quoted(question.cursor));
    return graphql_call(query, variables, list->name(), size);
  }
  const GithubLogins logins{question};
  if (logins.unknown_id || logins.known.empty()) {
    return rest_call(api("/user").segment(logins.unknown_id.value_or(names_asked(question).at(0))), "users", 1);
  }
  std::vector<std::string> parameters, variables;
  std::string fields;
  for (std::size_t i = 0; i < logins.known.size(); ++i) {
    parameters.push_back(fmt::format("$l{}:String!", i));
    variables.push_back(fmt::format(R"("l{}":{})", i, json_quoted(logins.known[i])));
    fields += fmt::format("u{0}:user(login:$l{0}){{{1}}} ", i, selection_);
  }
  return graphql_call(fmt::format("query({}){{{}}}", comma_list(parameters), fields), comma_list(variables), "users",
                      std::ssize(logins.known));
}

Call GithubGraphqlClient::graphql_call(std::string_view query, std::string_view variables, std::string_view endpoint,
                                       std::int64_t users) const {
  // A point for each hundred connections, rounded; each user has two.
  const auto points = std::max<std::int64_t>((1 + 2 * users + 50) / 100, 1);
  auto body = fmt::format(R"({{"query":{},"variables":{{{}}}}})", json_quoted(query), variables);
  return {post(api("/graphql"), "application/json", std::move(body)),
          endpoint,
          {{graphql_bucket, points}, {graphql_minute_bucket}},
          users};
}

Outcome GithubGraphqlClient::interpret(Reply& reply) {
  const auto* list = reply.question.as<ListPage>();
  if (reply.sent.method != "POST") return list ? new_login(reply, list->owner) : from_rest(reply);
  const auto blames_cursor = [](Json error) { return mentions(error["message"].text(), "valid cursor"); };
  if (list != nullptr && !reply.question.cursor.empty() &&
      std::ranges::any_of(reply.body["errors"].items(), blames_cursor)) {
    return unless_renamed(reply, list->owner, CursorExpired{});
  }
  if (auto trouble = trouble_in(reply)) {
    auto* fault = std::get_if<Fault>(&*trouble);
    if (fault == nullptr || list == nullptr || !reply.body["data"]["user"][list->name()]["nodes"]) return *trouble;
    const Outcome rest = page(reply, *list);
    const auto* sound = std::get_if<Page>(std::get_if<Answer>(&rest));
    if (sound != nullptr && !sound->accounts.empty()) fault->sound_part = *sound;
    return *trouble;
  }
  if (++successes_ % 8 == 0) set_size(std::min(2 * size_, largest_graphql_size));
  return list ? page(reply, *list) : profiles(reply);
}

Outcome GithubGraphqlClient::from_rest(Reply& reply) {
  const auto& question = reply.question;
  auto outcome = GithubRestClient::interpret(reply);
  const auto* answer = std::get_if<Profiles>(std::get_if<Answer>(&outcome));
  if (answer == nullptr) return outcome;
  const auto found = answer->accounts[0];
  if (question.is<Probe>()) return answer_of({found.id, found.handle, found.state});
  if (names_asked(question).size() == 1 && found.state != AccountState::ok) return outcome;

  const auto id = GithubLogins{question}.unknown_id;
  auto further = question;
  if (id) further.cursor += fmt::format("{}={} ", *id, reply.succeeded() ? url_encoded(found.handle) : "");
  const GithubLogins logins{further};
  return logins.unknown_id || !logins.known.empty() ? Continued{further.cursor} : nobody_there(question);
}

std::optional<Outcome> GithubGraphqlClient::trouble_in(const Reply& reply) {
  const int status = reply.status();
  if (status == 502 || status == 504) shrink(reply.question);  // a timeout, unless it is an outage
  if (!reply.succeeded() || (reply.body["message"] && !reply.body["data"] && !reply.body["errors"])) {
    const auto message = reply.body["message"].text();
    const auto limit = status == 200 || status == 403 || status == 429 ? limit_in(reply, message, false) : std::nullopt;
    return limit ? *limit : by_status(reply, message);
  }
  for (const auto error : reply.body["errors"].items()) {
    const auto type = error["type"].text(), message = error["message"].text();
    if (type == "NOT_FOUND") continue;
    const bool exhausted = type == "RATE_LIMITED" || type == "RATE_LIMIT";
    if (const auto limit = limit_in(reply, message, exhausted)) return *limit;
    if (type == "FORBIDDEN" || type == "INSUFFICIENT_SCOPES")
      return Stop{"access refused (" + said(reply, message) + ")"};
    // Only a fault in the query itself comes with its location in the query and no type.
    if (type == "ARGUMENT_LIMIT" || (type.empty() && error["locations"] && !reply.body["data"])) {
      return Stop{said(reply, message), false};
    }
    if ((type.empty() || type == "RESOURCE_LIMITS_EXCEEDED") && shrink(reply.question)) return AskAgain{};
    return Fault{said(reply, message)};
  }
  if (!reply.body["data"].is_object()) throw MalformedReply{"it has no data"};
  return std::nullopt;
}

Outcome GithubGraphqlClient::new_login(Reply& reply, const Subject& owner) {
  if (!reply.succeeded()) return GithubRestClient::interpret(reply);
  const auto login = reply.record(reply.body)["login"].text();
  if (login.empty()) throw MalformedReply{"the profile lacks its login"};
  renamed_[owner.id].login = login;
  return AskAgain{};
}

// The owner may only have changed its login, so the verdict holds once a login has failed twice, and REST has given it
// in between.
Outcome GithubGraphqlClient::unless_renamed(const Reply& reply, const Subject& owner, Outcome verdict) {
  auto& [login, failed] = renamed_.try_emplace(owner.id, NewLogin{owner.handle}).first->second;
  if (reply.sent.body.find(login_variable(login)) == std::string::npos) return AskAgain{};
  const bool has_failed_before = failed == login;
  failed = std::exchange(login, {});
  if (!has_failed_before) return AskAgain{};
  failed.clear();
  return verdict;
}

Outcome GithubGraphqlClient::page(Reply& reply, const ListPage& asked) {
  const auto& id = asked.owner.id;
  const auto owner = reply.body["data"]["user"];
  const auto list = owner[asked.name()];
  const auto nodes = owner ? reply.records_in(list["nodes"]) : std::vector<Json>{};
  if (!owner || decimal_id(owner["databaseId"]) != id) return unless_renamed(reply, asked.owner, Unlistable{});
  if (renamed_.contains(id)) renamed_[id].failed.clear();

  Page answer;
  answer.accounts.reserve(nodes.size());
  for (const auto node : nodes) {
    if (node) answer.accounts.push_back(user_record(node, reply.question));
  }
  answer.omitted = static_cast<std::uint32_t>(nodes.size() - answer.accounts.size());
  const auto more = list["pageInfo"]["hasNextPage"].flag();
  const auto cursor = list["pageInfo"]["endCursor"].text();
  if (!more || (*more && cursor.empty())) throw MalformedReply{"the page does not say how the list goes on"};
  if (*more) answer.next = cursor;
  return answer;
}

Outcome GithubGraphqlClient::profiles(Reply& reply) const {
  const auto& question = reply.question;
  const auto names = names_asked(question);
  std::vector<AccountRecord> found;
  const auto data = reply.body["data"];
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto user = data[fmt::format("u{}", i)]) found.push_back(user_record(reply.record(user), question));
  }
  auto cursor = question.cursor;
  for (const auto& id : names) {
    if (!question.is<LookUp>() || std::ranges::find(found, id, &AccountRecord::id) != found.end()) continue;
    // It can change again after REST has given it, so the same one must fail twice.
    const auto login = login_in_cursor(question.cursor, id);
    const bool is_gone = login && (login->empty() || std::ranges::count(pieces_of(question.cursor, " "),
                                                                        id + "=" + url_encoded(*login)) > 1);
    if (!is_gone) cursor += id + "=? ";
  }
  return cursor == question.cursor ? Outcome{matched_to(question, found)} : Continued{cursor};
}

AccountRecord GithubGraphqlClient::user_record(Json user, const Question& question) const {
  AccountRecord record{.id = decimal_id(user["databaseId"]),
                       .handle = std::string{user["login"].text()},
                       .counts = counts_of(user["followers"]["totalCount"], user["following"]["totalCount"]),
                       .created_at = user["createdAt"].iso_time()};
  if (!record.counts || record.handle.empty()) throw MalformedReply{"a user in it lacks its login or counts"};
  mark_if_private(record, question);
  read_fields(user, record);
  return record;
}

bool GithubGraphqlClient::shrink(const Question& question) {
  const auto* list = question.as<ListPage>();
  const auto sent = std::min(list ? list->limit : static_cast<std::uint32_t>(names_asked(question).size()), size_);
  if (sent < 2) return false;
  set_size(sent / 2);
  successes_ = 0;
  return true;
}

// The page size in the cost model stays, since a walk must not depend on passing faults.
void GithubGraphqlClient::set_size(std::uint32_t size) {
  size_ = traits_.costs.batch_size = traits_.resolve_batch = size;
}

}  // namespace saunter
