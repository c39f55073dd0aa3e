#include "adapters/client/client.hpp"
#include "adapters/escaping.hpp"
#include "adapters/networks/all.hpp"
#include "base/ascii.hpp"

namespace saunter {
namespace {

const Dialect& plain_dialect() {
  static const Dialect dialect{
      .title = "the mock network",
      .fields = {{"description", "description"}, {"g_attribute", "g_attribute"}, {"p_attribute", "p_attribute"}},
      .naming = {.example = "@u7 or 7",
                 .is_id = is_decimal_id,
                 .is_handle = [](std::string_view text) { return is_word(text, "_-."); },
                 .in_link = [](const ProfileLink& link) -> std::optional<Reference> {
                   if (link.path.size() != 2 || link.path[0] != "accounts") return std::nullopt;
                   return Reference{Reference::Kind::unknown, link.path[1]};
                 }}};
  return dialect;
}

Traits plain_traits() {
  return {.costs = {.page_size = 1'000'000,
                    .batch_size = 1,
                    .profile_carries_lists = true,
                    .probes_carry_counts = true,
                    .extent_requests = 1},
          .max_parallel = 64,
          .buckets = {{.name = "requests", .limit = 1'000'000, .window = std::chrono::seconds{1}, .pace = true}}};
}

// The papers' model: one query gives an account's attributes and the ids of all its neighbours, so no list is paged.
class PlainClient final : public Client {
 public:
  explicit PlainClient(const AdapterSettings& settings) : Client{plain_dialect(), settings, plain_traits()} {}

 private:
  Call build(const Question& question) const override {
    if (question.is<Extent>()) return {get(api("/info")), "info", {{0}}};
    const auto name = names_asked(question).at(0);
    const auto url = question.is<Resolve>() ? api("/accounts/@" + url_encoded(name)) : api("/accounts").segment(name);
    return {get(url), "accounts", {{0}}, 1};
  }

  void note_quota(Reply& reply) override { reply.report_quota("x-rate-limit-", 0); }

  Outcome interpret(Reply& reply) override {
    const auto error = reply.body["error"].text();
    if (reply.status() == 404 && !reply.question.is<Extent>()) {
      for (const auto state : {AccountState::missing, AccountState::suspended, AccountState::deactivated}) {
        if (error == name_of(state)) return nobody_there(reply.question, state);
      }
    }
    if (!reply.succeeded()) return by_status(reply, error);
    if (reply.question.is<Extent>()) return TopPosition{*parse_whole(decimal_id(reply.body["max_id"]))};

    auto answer = answer_of(account(reply.record(reply.body)));
    if (answer.accounts[0].state == AccountState::ok) {
      answer.followers = neighbours(reply.body["followers"]);
      answer.following = neighbours(reply.body["following"]);
    }
    return answer;
  }

  AccountRecord account(Json user) const {
    AccountRecord record{.id = decimal_id(user["id"]),
                         .handle = std::string{user["handle"].text()},
                         .counts = counts_of(user["followers_count"], user["following_count"]),
                         .created_at = user["created_at"].iso_time(),
                         .posts = user["posts"].whole(),
                         .verified = user["verified"].flag(),
                         .is_protected = user["protected"].flag()};
    if (!record.counts) throw MalformedReply{"it lacks the account's counts"};
    if (record.is_protected == true) record.state = AccountState::hidden_lists;
    if (user["opted_out"].is_true()) record.state = AccountState::opted_out;
    read_fields(user, record);
    return record;
  }

  static std::vector<AccountRecord> neighbours(Json list) {
    const auto ids = list.required_items();
    std::vector<AccountRecord> records(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) records[i].id = decimal_id(ids[i]);
    return records;
  }
};

}  // namespace

NetworkInfo plain_mock_network() {
  return plain_dialect().described(
      {.api = "mock",
       .population = "The accounts of the simulated network that are connected to the seeds by follows.",
       .everyone = "All accounts of the simulated network.",
       .profile_link =
           [](std::string_view url, const Subject& account) {
             return url.empty() ? "" : Url{server_url(url, "network.url") + "/accounts"}.segment(account.id).text();
           },
       .make = make_client<PlainClient>});
}

}  // namespace saunter
