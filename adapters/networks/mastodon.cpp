#include <algorithm>

#include "adapters/client/client.hpp"
#include "adapters/client/extent_search.hpp"
#include "adapters/client/text.hpp"
#include "adapters/escaping.hpp"
#include "adapters/networks/all.hpp"
#include "base/ascii.hpp"
#include "base/errors.hpp"

namespace saunter {
namespace {

std::optional<Reference> in_mastodon_link(const ProfileLink& link) {
  auto path = link.path;
  if (path.size() > 1 && (path[0] == "web" || path[0] == "deck" || path[0] == "ap")) path.erase(path.begin());
  const std::size_t segments = link.path.size() - path.size() + (path[0].starts_with('@') ? 1 : 2);
  if (!link.ends_after(segments, {"with_replies", "media"})) return std::nullopt;
  if (path[0].starts_with('@')) return Reference{Reference::Kind::handle, path[0]};
  if (path[0] == "accounts" || (path[0] == "users" && link.path[0] == "ap"))
    return Reference{Reference::Kind::id, path[1]};
  if (path[0] == "users") return Reference{Reference::Kind::handle, path[1]};
  return std::nullopt;
}

// Other software gives ids of 18 characters in base 62, or ULIDs. Both begin with a time, so with a digit or A to C.
bool looks_like_fediverse_id(std::string_view text) {
  const auto has = [&](char first, char last) {
    return std::ranges::any_of(text, [=](char c) { return c >= first && c <= last; });
  };
  return is_word(text, "") && text.front() <= 'C' && has('0', '9') && has('A', 'Z') &&
         text.size() == (has('a', 'z') ? 18 : 26);
}

const Dialect& mastodon_dialect() {
  static const Dialect dialect{.title = "Mastodon",
                               .api_prefix = "/api/v1",
                               .fields = {{"description", "note"},
                                          {"name", "display_name"},
                                          {"bot", "bot"},
                                          {"discoverable", "discoverable"},
                                          {"indexable", "indexable"},
                                          {"last_post_on", "last_status_at"}},
                               .naming = {.example = "@ann or https://SERVER/@ann",
                                          .is_id = [](std::string_view text) { return is_word(text, "-_"); },
                                          .looks_like_id = looks_like_fediverse_id,
                                          .is_handle = [](std::string_view text) { return is_name(text, "_.-@:"); },
                                          .in_link = in_mastodon_link},
                               .reads_robots = true};
  return dialect;
}

Traits mastodon_traits() {
  using std::chrono::minutes;
  return {.costs = {.page_size = 80,
                    .batch_size = 40,
                    .lists_carry_counts = true,
                    .requests_per_second = 1,
                    .probes_carry_counts = true,
                    .extent_requests = ExtentSearch::usual_requests},
          .hides_lists_silently = true,
          .positions_are_ids = false,
          .max_parallel = 4,
          .buckets = {{"requests", 300, minutes{5}}, {"paging", 300, minutes{15}}},
          .draws = Draws::seeds_only};
}

// The population is the server's own accounts. Draws come from its directory, which lists only those who opted in.
class MastodonClient final : public Client {
 public:
  explicit MastodonClient(const AdapterSettings& settings) : Client{mastodon_dialect(), settings, mastodon_traits()} {}

  Reference parse_reference(const Reference& given) const override {
    auto named = Client::parse_reference(given);
    const auto at = named.text.find('@');
    if (at == std::string::npos) return named;
    const auto domain = named.text.substr(at + 1, named.text.find(':', at) - at - 1);
    if (at == 0 || !is_within_domain(address_.host, domain)) {
      throw UsageError{
          fmt::format("\"{}\" names another server, and this crawl is of the accounts of {}; write one of "
                      "those as @ann",
                      excerpt_of(named.text), address_.host)};
    }
    named.text.resize(at);
    return named;
  }

 private:
  static constexpr std::size_t request_bucket = 0, paging_bucket = 1;

  static bool is_paging(const Question& question) { return question.is<ListPage>() && !question.cursor.empty(); }

  Call build(const Question& question) const override {
    std::vector<Charge> charges{{request_bucket}};
    if (is_paging(question)) charges.push_back({paging_bucket});
    if (const auto* list = question.as<ListPage>()) {
      auto url = api("/accounts").segment(list->owner.id).segment(list->name());
      url.with("limit", list->limit).with_any("max_id", question.cursor);
      return {get(url), list->name(), charges, list->limit};
    }
    if (const auto* probe = question.as<Probe>(); probe || question.is<Extent>()) {
      const auto offset = probe ? probe->positions.at(0) : ExtentSearch{question.cursor}.position();
      return {get(api("/directory?local=true&order=new&limit=1").with("offset", offset)), "directory", charges, 1};
    }
    const auto names = names_asked(question);
    if (question.is<Resolve>()) return {get(api("/accounts/lookup").with("acct", names.at(0))), "lookup", charges, 1};
    if (names.size() == 1) return {get(api("/accounts").segment(names[0])), "accounts", charges, 1};
    auto url = api("/accounts");
    for (const auto& id : names) url.with("id%5B%5D", id);
    return {get(url), "accounts", charges, std::ssize(names)};
  }

  // The headers describe whichever bucket has less left. Windows are aligned to the clock, so a reset that is further
  // off than the short window, or is not on a quarter of an hour, tells which. In a quarter's last five minutes both
  // windows end together, and the figure is put down to paging, of which it is a safe bound either way.
  void note_quota(Reply& reply) override {
    const auto reset = reply.reset_time("x-ratelimit-");
    if (!reset) return;
    const auto second = std::chrono::floor<std::chrono::seconds>(*reset).time_since_epoch();
    const bool ends_a_quarter = second % traits_.buckets[paging_bucket].window == Duration{0};
    const bool far_off = *reset - reply.now > traits_.buckets[request_bucket].window + std::chrono::seconds{1};
    const bool of_paging = is_paging(reply.question) && (ends_a_quarter || far_off);
    reply.report_quota("x-ratelimit-", of_paging ? paging_bucket : request_bucket);
  }

  Outcome interpret(Reply& reply) override {
    const auto& question = reply.question;
    if (!reply.succeeded()) return failure(reply);
    if (question.is<Resolve, LookUp>()) {
      if (names_asked(question).size() == 1) return answer_of(account(reply.record(reply.body)));
      batches_work_ = true;
      return matched_to(question, reply.accounts_in(reply.body, [&](Json user) { return account(user); }));
    }
    const auto entries = reply.records_in(reply.body);
    if (question.is<Extent>()) {
      return ExtentSearch{question.cursor}.step(entries.empty() ? std::nullopt : std::optional{0U});
    }
    if (question.is<Probe>()) return entries.empty() ? nobody_there(question) : answer_of(account(entries[0]));

    Page page;
    page.accounts.reserve(entries.size());
    for (const auto entry : entries) {
      if (!is_remote(entry)) page.accounts.push_back(account(entry));
    }
    page.omitted = static_cast<std::uint32_t>(entries.size() - page.accounts.size());
    page.next = reply.next_page("max_id");
    return page;
  }

  static bool is_remote(Json user) { return user["acct"].text().find('@') != std::string_view::npos; }

  AccountRecord account(Json user) const {
    const auto has_verified_link = [](Json field) { return static_cast<bool>(field["verified_at"]); };
    AccountRecord record{.id = opaque_id(user["id"]),
                         .handle = std::string{user["acct"].text()},
                         .counts = counts_of(user["followers_count"], user["following_count"]),
                         .created_at = user["created_at"].iso_time(),
                         .posts = user["statuses_count"].whole(),
                         .verified = std::ranges::any_of(user["fields"].items(), has_verified_link),
                         .is_protected = user["locked"].flag()};
    if (user["hide_collections"].is_true() || user["noindex"].is_true() ||
        user["pleroma"]["hide_followers"].is_true() || user["pleroma"]["hide_follows"].is_true() ||
        !robots_allow_lists({record.id})) {
      record.state = AccountState::opted_out;
    } else if (is_remote(user)) {
      record.state = AccountState::outside;
    } else if (user["suspended"].is_true()) {
      record.state = AccountState::suspended;
    } else if (!record.counts) {
      record.state = AccountState::hidden_lists;  // glitch-soc shows a hidden count as -1
    }
    read_fields(user, record);
    return record;
  }

  Outcome failure(const Reply& reply) {
    const auto& question = reply.question;
    const auto error = reply.body["error"].text();
    if (reply.status() != 404 && reply.status() != 410) return by_status(reply, error);
    if (question.is<Probe, Extent>()) {
      return Stop{"this server has no directory to draw seeds from; give walk.seeds", false};
    }
    if (names_asked(question).size() > 1 && !batches_work_) {  // servers before 4.3 have no batches
      traits_.costs.batch_size = 1;
      return AskAgain{};
    }
    // A proxy's page is no word on the account.
    if ((reply.status() == 404 && !reply.body) || names_asked(question).size() > 1) return by_status(reply, error);
    return nobody_there(question, reply.status() == 410 ? AccountState::suspended : AccountState::missing);
  }

  bool batches_work_ = false;
};

}  // namespace

NetworkInfo mastodon_network() {
  return mastodon_dialect().described(
      {.api = "mastodon",
       .population = "The server's own accounts that are connected to the seeds by follows among them, without "
                     "those that hide their lists or opt out of search engines. Their counts include follows "
                     "across servers.",
       .profile_link =
           [](std::string_view url, const Subject& account) {
             if (url.empty() || account.handle.empty()) return std::string{};
             return server_url(url, "network.url", mastodon_dialect().api_prefix) + "/@" + url_encoded(account.handle);
           },
       .make = make_client<MastodonClient>});
}

}  // namespace saunter
