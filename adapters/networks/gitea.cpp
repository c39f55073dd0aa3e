#include <algorithm>
#include <map>

#include "adapters/client/client.hpp"
#include "adapters/client/text.hpp"
#include "adapters/escaping.hpp"
#include "adapters/networks/all.hpp"
#include "adapters/networks/gitea_logins.hpp"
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
                                          .is_handle = [](std::string_view text) { return is_name(text, "_.-@+"); },
                                          .in_link = [](const ProfileLink& link) -> std::optional<Reference> {
                                            if (!link.ends_after(1)) return std::nullopt;
                                            return Reference{Reference::Kind::handle, link.path[0]};
                                          }},
                               .reads_robots = true};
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
          .positions_are_ids = false,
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
      if (!unconfirmed_.contains(page_name(question)))
        return {list_request(question), list->name(), charges, list->limit};
      return {profile_request(list->owner), list->name(), charges, 1};
    }
    if (const auto* look_up = question.as<LookUp>())
      return {profile_request(look_up->accounts.at(0)), "users", charges, 1};
    return {get(api("/users").segment(names_asked(question).at(0))), "users", charges, 1};
  }

  HttpRequest list_request(const Question& question) const override {
    const ListPage& list = *question.as<ListPage>();
    auto url = api("/users").segment(logins_.login_of(list.owner)).segment(list.name());
    return get(url.with("limit", list.limit).with("page", GiteaCursor{question.cursor}.page));
  }

  // Only the search takes an id.
  HttpRequest profile_request(const Subject& account) const {
    const bool by_login = search_is_off_ && !account.handle.empty();
    return get(by_login ? api("/users").segment(logins_.login_of(account))
                        : api("/users/search?limit=1").with("uid", account.id));
  }

  // After any redirect.
  static std::string login_asked_for(const Reply& reply) {
    const auto path = pieces_of(std::string_view{reply.sent.url}.substr(0, reply.sent.url.find('?')), "/");
    return url_decoded(path.at(path.size() - 2));
  }

  static std::string page_name(const Question& question) {
    const ListPage& list = *question.as<ListPage>();
    return fmt::format("{} {} {}", list.owner.id, list.name(), question.cursor);
  }

  Outcome interpret(Reply& reply) override {
    const auto& question = reply.question;
    const auto* list = question.as<ListPage>();
    const bool is_search = reply.sent.url.find("/users/search?") != std::string::npos;
    const auto message = reply.body["message"].text();
    if (is_search && reply.body && (reply.status() == 404 || (reply.status() == 403 && !mentions(message, "token")))) {
      const auto* look_up = question.as<LookUp>();
      if (list == nullptr && (look_up == nullptr || look_up->accounts.at(0).handle.empty())) return closed_search();
      search_is_off_ = true;
      return AskAgain{};
    }
    if (!reply.succeeded() && (reply.status() != 404 || !reply.body)) return by_status(reply, message);

    const bool is_page = list != nullptr && !unconfirmed_.contains(page_name(question));
    const auto read = [&](Json user) { return account(user); };
    auto users = !reply.succeeded()     ? std::vector<AccountRecord>{}
                 : is_search || is_page ? reply.accounts_in(is_page ? reply.body : reply.body["data"], read)
                                        : std::vector{account(reply.record(reply.body))};
    if (list != nullptr && !is_page) return confirmed_page(reply, users);
    logins_.note(users, list, reply.now);
    const auto total = parse_whole(reply.header("x-total-count"));
    if (question.is<LookUp>()) return matched_to(question, users);
    if (question.is<Probe, Resolve>()) return users.empty() ? nobody_there(question) : answer_of(users[0]);
    if (question.is<Extent>()) {
      if (total > 0U) return TopPosition{*total - 1};
      return closed_search();
    }
    if (question.is<ReadRegister>()) return rows_of_search(reply, std::move(users), total);

    const GiteaCursor cursor{question.cursor};
    const auto seen = cursor.seen + users.size();
    const bool goes_on = !users.empty() && (!total || seen < *total);
    Page page{std::move(users), 0, goes_on ? std::optional{fmt::format("{} {}", cursor.page + 1, seen)} : std::nullopt};
    const std::string login = login_asked_for(reply);
    if (reply.succeeded() && logins_.fits_owner(login, *list, page, total, reply.now)) return page;
    unconfirmed_[page_name(question)] = {login, reply.succeeded() ? Outcome{page} : Unlistable{}};
    return AskAgain{};
  }

  // The page stands if its owner still has the login that it was asked for by.
  Outcome confirmed_page(const Reply& reply, const std::vector<AccountRecord>& users) {
    const Subject& owner = reply.question.as<ListPage>()->owner;
    auto [login, outcome] = std::move(unconfirmed_.extract(page_name(reply.question)).mapped());
    const auto found = std::ranges::find(users, owner.id, &AccountRecord::id);
    if (found == users.end()) return Unlistable{};
    if (found->state == AccountState::opted_out) return Unlistable{found->state};
    logins_.confirm(*found, found->handle == login, reply.now);
    return found->handle == login ? outcome : AskAgain{};
  }

  static Stop closed_search() {
    return {
        "this server has switched its user search off, so it finds no account by id or at random; give walk.seeds, as "
        "handles",
        false};
  }

  // A server that caps pages below our limit also numbers them by its cap, so a page of another size is of other rows.
  Outcome rows_of_search(const Reply& reply, std::vector<AccountRecord> users, std::optional<std::uint64_t> total) {
    if (!total) throw MalformedReply{"it does not say how many users there are"};
    const auto [first, count] = *reply.question.as<ReadRegister>();
    const std::uint64_t limit =
        parse_whole(Address::parse(reply.sent.url).value_or(Address{}).parameter("limit")).value_or(search_limit_);
    const std::uint64_t start = first - first % limit;
    if (first >= *total) return RegisterPage{.positions = count, .is_blank = true};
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
    if (visibility == "limited" || visibility == "private" || !robots_allow_lists({"", record.handle})) {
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
  bool search_is_off_ = false;
  GiteaLogins logins_;
  std::map<std::string, std::pair<std::string, Outcome>> unconfirmed_;  // pages, each with the login that gave it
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
