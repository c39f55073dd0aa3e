#include "adapters/networks/github_rest.hpp"

#include <utility>

#include "adapters/client/extent_search.hpp"
#include "adapters/client/text.hpp"
#include "base/ascii.hpp"

namespace saunter {
namespace {

std::optional<Reference> in_github_link(const ProfileLink& link) {
  const auto& path = link.path;
  if (link.ends_after(1)) return Reference{Reference::Kind::handle, path[0]};
  if (!link.ends_after(2) || (path[0] != "user" && path[0] != "users" && path[0] != "orgs")) return std::nullopt;
  return Reference{path[0] == "user" ? Reference::Kind::id : Reference::Kind::handle, path[1]};
}

constexpr std::uint32_t users_page_size = 100;

Traits github_rest_traits() {
  return {.costs = {.page_size = 100,
                    .requests_per_second = 60 / 3600.0,
                    .probes_carry_counts = true,
                    .extent_requests = ExtentSearch::usual_requests,
                    .register_costs = {RegisterCosts::Kind::listed, users_page_size}},
          .resizable_pages = false,
          .hides_lists_silently = true,
          .max_parallel = 1,  // GitHub asks for requests in series
          .buckets = {{"core", 60, std::chrono::hours{1}},
                      {.name = "rest_secondary", .limit = 900, .window = std::chrono::minutes{1}, .pace = true}}};
}

}  // namespace

const Dialect& github_dialect() {
  static const Dialect dialect{.title = "GitHub",
                               .default_url = "https://api.github.com",
                               .fields = {{"description", "bio"},
                                          {"location", "location"},
                                          {"company", "company"},
                                          {"name", "name"},
                                          {"site_admin", "site_admin"}},
                               .naming = {.example = "@ann or https://github.com/ann",
                                          .hosts = {"github.com"},
                                          .is_id = is_decimal_id,
                                          .is_handle = [](std::string_view text) { return is_word(text, "-_[]"); },
                                          .in_link = in_github_link}};
  return dialect;
}

GithubRestClient::GithubRestClient(const AdapterSettings& settings)
    : Client{github_dialect(), settings, github_rest_traits()} {}

Call GithubRestClient::rest_call(const Url& url, std::string_view endpoint, std::int64_t most_records) const {
  auto request = get(url);
  request.headers.emplace_back("accept", "application/vnd.github+json");
  request.headers.emplace_back("x-github-api-version", "2022-11-28");
  return {std::move(request), endpoint, {{core_bucket}, {rest_minute_bucket}}, most_records};
}

Call GithubRestClient::build(const Question& question) const {
  if (question.is<Extent>()) {
    return rest_call(api("/users?per_page=1").with("since", ExtentSearch{question.cursor}.position() - 1), "all_users",
                     1);
  }
  if (const auto* run = question.as<ReadRegister>()) {
    const auto size = static_cast<std::int64_t>(std::min<std::uint64_t>(run->count, users_page_size));
    return rest_call(api("/users").with("per_page", size).with("since", run->first), "all_users", size);
  }
  // Lists go by id, as GitHub's own links do, since a login can pass to someone else.
  auto url = api(question.is<Resolve>() ? "/users" : "/user").segment(names_asked(question).at(0));
  const auto* list = question.as<ListPage>();
  if (list == nullptr) return rest_call(url, "users", 1);
  url.segment(list->name()).with("per_page", list->limit).with_any("page", question.cursor);
  return rest_call(url, list->name(), list->limit);
}

void GithubRestClient::note_quota(Reply& reply) {
  reply.report_quota("x-ratelimit-", reply.sent.method == "POST" ? graphql_bucket : core_bucket);
}

std::optional<Limited> GithubRestClient::limit_in(const Reply& reply, std::string_view message, bool exhausted) const {
  auto wait = reply.asked_wait();
  const auto reset = reply.reset_time("x-ratelimit-");
  const bool secondary = mentions(message, "secondary rate");
  if (exhausted && !secondary && !wait && reset > reply.now) wait = reply.wait_until(*reset);
  if (!wait && !exhausted && !secondary && reply.status() != 429 && reply.header("x-ratelimit-remaining") != "0") {
    return std::nullopt;
  }
  return Limited{.reason = said(reply, message), .wait = wait, .risks_a_ban = secondary || !wait};
}

Outcome GithubRestClient::interpret(Reply& reply) {
  const auto& question = reply.question;
  if (!reply.succeeded()) {
    const auto message = reply.body["message"].text();
    if (reply.status() == 404 && reply.body && !question.is<Extent, ReadRegister>()) return nobody_there(question);
    const auto limit = reply.status() == 403 || reply.status() == 429 ? limit_in(reply, message, false) : std::nullopt;
    return limit ? *limit : by_status(reply, message);
  }
  if (question.is<Extent>()) {
    const auto users = reply.records_in(reply.body);
    auto next =
        ExtentSearch{question.cursor}.step(users.empty() ? std::nullopt : parse_whole(decimal_id(users[0]["id"])));
    const auto* top = std::get_if<TopPosition>(std::get_if<Answer>(&next));
    return top != nullptr && top->position == 0 ? Stop{"the server lists no users at all; check network.url", false}
                                                : next;
  }
  if (const auto* run = question.as<ReadRegister>()) return users_from(reply, *run);
  if (!question.is<ListPage>()) return answer_of(account(reply.record(reply.body), question));
  return Page{reply.accounts_in(reply.body, [&](Json user) { return account(user, question); }), 0,
              reply.next_page("page")};
}

// Position p of the register is the id p + 1.
RegisterPage GithubRestClient::users_from(Reply& reply, const ReadRegister& run) const {
  RegisterPage page{.positions = run.count};
  std::uint64_t last = run.first;
  for (AccountRecord& user : reply.accounts_in(reply.body, [&](Json user) { return account(user, reply.question); })) {
    const std::uint64_t id = parse_whole(user.id).value_or(0);
    if (id <= std::exchange(last, id)) throw MalformedReply{"its users do not ascend from the id that was asked for"};
    if (id <= run.first + run.count) page.accounts.push_back(std::move(user));
    page.positions = std::min(id - run.first, run.count);
  }
  page.is_blank = last == run.first;
  return page;
}

AccountRecord GithubRestClient::account(Json user, const Question& question) const {
  AccountRecord record{.id = decimal_id(user["id"]), .handle = std::string{user["login"].text()}};
  if (user["type"].text() != "User") record.state = AccountState::outside;
  if (question.is<ListPage, ReadRegister>() || record.state != AccountState::ok) return record;
  record.counts = counts_of(user["followers"], user["following"]);
  if (!record.counts) throw MalformedReply{"the profile lacks its counts"};
  record.created_at = user["created_at"].iso_time();
  mark_if_private(record, question);
  read_fields(user, record);
  return record;
}

// Most ids that are drawn at random simply have no follows, and must not be counted as people who opted out.
void GithubRestClient::mark_if_private(AccountRecord& record, const Question& question) {
  if (!record.counts || record.counts->followers > 0 || record.counts->following > 0) return;
  if (const auto* look_up = question.as<LookUp>(); look_up != nullptr && !look_up->are_tied) return;
  if (const auto* probe = question.as<Probe>(); probe != nullptr && probe->wants_idle) return;
  record.state = question.is<Probe>() ? AccountState::outside : AccountState::opted_out;
}

}  // namespace saunter
