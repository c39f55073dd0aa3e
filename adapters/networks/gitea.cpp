#include "adapters/client/client.hpp"
#include "adapters/networks/all.hpp"
#include "base/ascii.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

const Dialect& gitea_dialect() {
  static const Dialect dialect{.title = "Gitea",
                               .api_prefix = "/api/v1",
                               .token_scheme = "token",
                               .fields = {{"description", "description"},
                                          {"location", "location"},
                                          {"name", "full_name"},
                                          {"starred_repos", "starred_repos_count"}},
                               .naming = {.example = "@ann or https://SERVER/ann",
                                          .is_id = is_decimal_id,
                                          .is_handle = [](std::string_view text) { return is_word(text, "_.-"); },
                                          .in_link = [](const ProfileLink& link) -> std::optional<Reference> {
                                            return Reference{Reference::Kind::handle, link.path[0]};
                                          }},
                               .robot_paths = {"/users/search", "/users/0/followers", "/users/0/following"}};
  return dialect;
}

constexpr std::uint32_t gitea_page_size = 50;

Traits gitea_traits() {
  return {.costs = {.page_size = gitea_page_size,
                    .lists_carry_counts = true,
                    .requests_per_second = 10,
                    .probes_carry_counts = true,
                    .extent_requests = 1,
                    .register_costs = {RegisterCosts::Kind::listed, gitea_page_size, true}},
          .resizable_pages = false,
          .max_parallel = 4,
          .buckets = {polite_pace("requests")}};
}

// A list's cursor. The server may cap pages below our limit, so the entries are counted too.
struct GiteaCursor {
  explicit GiteaCursor(std::string_view cursor) {
    const auto parts = pieces_of(cursor, " ");
    if (parts.size() != 2) return;
    page = parse_whole(parts[0]).value_or(1);
    seen = parse_whole(parts[1]).value_or(0);
  }

  std::uint64_t page = 1;
  std::uint64_t seen = 0;
};

// Ids have gaps and nothing tells the highest, so a position is a row of the search for all users.
class GiteaClient final : public Client {
 public:
  explicit GiteaClient(const AdapterSettings& settings) : Client{gitea_dialect(), settings, gitea_traits()} {}

 private:
  Call build(const Question& question) const override {
    const std::vector<Charge> charges{{0}};
    if (const auto* probe = question.as<Probe>(); probe || question.is<Extent>()) {
      return {get(api("/users/search?limit=1").with("page", probe ? probe->positions.at(0) + 1 : 1)), "search", charges,
              1};
    }
    if (const auto* run = question.as<ReadRegister>()) {
      return {get(api("/users/search").with("limit", search_limit_).with("page", run->first / search_limit_ + 1)),
              "search", charges, static_cast<std::int64_t>(search_limit_)};
    }
    if (const auto* list = question.as<ListPage>()) {
      auto url = api("/users").segment(list->owner.handle).segment(list->name());
      url.with("limit", list->limit).with("page", GiteaCursor{question.cursor}.page);
      return {get(url), list->name(), charges, list->limit};
    }
    const auto name = names_asked(question).at(0);
    const auto url =
        question.is<LookUp>() ? api("/users/search?limit=1").with("uid", name) : api("/users").segment(name);
    return {get(url), "users", charges, 1};
  }

  Outcome interpret(Reply& reply) override {
    const auto& question = reply.question;
    if (reply.status() == 404 && reply.body && question.is<ListPage, Resolve>()) return nobody_there(question);
    if ((reply.status() == 403 || reply.status() == 404) && reply.body && question.is<Extent>()) return closed_search();
    if (!reply.succeeded()) return by_status(reply, reply.body["message"].text());
    if (question.is<Resolve>()) return answer_of(account(reply.record(reply.body)));

    auto users = reply.accounts_in(question.is<ListPage>() ? reply.body : reply.body["data"],
                                   [&](Json user) { return account(user); });
    const auto total = parse_whole(reply.header("x-total-count"));
    if (question.is<LookUp>()) return matched_to(question, users);
    if (question.is<Probe>()) return users.empty() ? nobody_there(question) : answer_of(users[0]);
    if (question.is<Extent>()) {
      if (total > 0U) return TopPosition{*total - 1};
      return closed_search();
    }
    if (question.is<ReadRegister>()) return rows_of_search(reply, std::move(users), total);
    const GiteaCursor cursor{question.cursor};
    const auto seen = cursor.seen + users.size();
    const bool goes_on = !users.empty() && (!total || seen < *total);
    return Page{std::move(users), 0,
                goes_on ? std::optional{fmt::format("{} {}", cursor.page + 1, seen)} : std::nullopt};
  }

  static Stop closed_search() {
    return {"this server does not list its users, so it allows no uniform draws; give walk.seeds, as handles", false};
  }

  // A server that caps pages below our limit also numbers them by its cap, so a page of another size is of other rows.
  Outcome rows_of_search(const Reply& reply, std::vector<AccountRecord> users, std::optional<std::uint64_t> total) {
    if (!total) throw MalformedReply{"it does not say how many users there are"};
    const auto [first, count] = *reply.question.as<ReadRegister>();
    const std::uint64_t limit =
        parse_whole(Address::parse(reply.sent.url).value_or(Address{}).parameter("limit")).value_or(search_limit_);
    const std::uint64_t start = first - first % limit;
    if (first >= *total) return RegisterPage{.positions = count};
    if (users.size() != std::min(limit, *total - start)) {
      if (users.empty() || users.size() > limit) throw MalformedReply{"its page does not fit its count of users"};
      search_limit_ = users.size();
      return AskAgain{};
    }
    users.resize(std::min<std::uint64_t>(users.size(), first + count - start));
    users.erase(users.begin(), users.begin() + static_cast<std::ptrdiff_t>(first - start));
    return RegisterPage{std::move(users), std::min(count, start + limit - first)};
  }

  AccountRecord account(Json user) const {
    AccountRecord record{.id = decimal_id(user["id"]),
                         .handle = std::string{user["login"].text()},
                         .counts = counts_of(user["followers_count"], user["following_count"]),
                         .created_at = user["created"].iso_time()};
    if (record.handle.empty()) throw MalformedReply{"a user in it has no login"};
    // Our token may see them, but they chose not to be public.
    const auto visibility = user["visibility"].text();
    if (visibility == "limited" || visibility == "private" || !robots_allow_lists("/users", record.handle)) {
      record.state = AccountState::opted_out;
    } else if (!record.counts) {
      record.state = AccountState::hidden_lists;
    } else if (user["email"] && user["email"].text().empty() && record.counts->following == 0) {
      record.state = AccountState::outside;  // the only mark of an organisation: a person has at least a placeholder
    }
    read_fields(user, record);
    return record;
  }

  std::uint64_t search_limit_ = gitea_page_size;
};

}  // namespace

NetworkInfo gitea_network() {
  return gitea_dialect().described(
      {.api = "gitea",
       .needs_token = true,
       .population = "The server's public users that are connected to the seeds by follows.",
       .everyone = "All of the server's public users, idle ones too.",
       .profile_link =
           [](std::string_view url, const Subject& account) {
             if (url.empty() || account.handle.empty()) return std::string{};
             return Url{server_url(url, "network.url", gitea_dialect().api_prefix)}.segment(account.handle).text();
           },
       .make = make_client<GiteaClient>});
}

}  // namespace saunter
