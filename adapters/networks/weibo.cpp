#include <algorithm>

#include "adapters/client/client.hpp"
#include "adapters/networks/all.hpp"
#include "base/ascii.hpp"
#include "base/pieces.hpp"
#include "base/random.hpp"

namespace saunter {
namespace {

std::optional<Reference> in_weibo_link(const ProfileLink& link) {
  const auto& path = link.path;
  if (is_all_digits(path[0]) && link.ends_after(1, {"profile", "home"})) return Reference{Reference::Kind::id, path[0]};
  if (!link.ends_after(2, {"profile", "home"}))
    return std::nullopt;  // weibo.com/WORD is a vanity address, not a screen name
  if (path[0] == "u" || path[0] == "profile") return Reference{Reference::Kind::id, path[1]};
  if (path[0] == "n") return Reference{Reference::Kind::handle, path[1]};
  return std::nullopt;
}

bool is_screen_name(std::string_view text) { return text.size() <= 120 && is_name(text, "_-"); }

const Dialect& weibo_dialect() {
  static const Dialect dialect{.title = "Weibo",
                               .default_url = "https://api.weibo.com",
                               .api_prefix = "/2",
                               .token_scheme = "OAuth2",
                               .fields = {{"description", "description"},
                                          {"location", "location"},
                                          {"province", "province"},
                                          {"city", "city"},
                                          {"gender", "gender"},
                                          {"name", "name"},
                                          {"mutual_follows", "bi_followers_count"}},
                               .naming = {.example = "@name or https://weibo.com/u/5000000001",
                                          .hosts = {"weibo.com", "weibo.cn"},
                                          .is_id = is_decimal_id,
                                          .is_handle = is_screen_name,
                                          .in_link = in_weibo_link}};
  return dialect;
}

constexpr std::uint32_t weibo_batch = 100;

Traits weibo_traits() {
  constexpr std::chrono::hours hour{1};
  return {.costs = {.page_size = 200,
                    .batch_size = 20,
                    .lists_carry_counts = true,
                    .requests_per_second = 150 / 3600.0,
                    .probe_batch = weibo_batch,
                    .extent_requests = 15,
                    .register_costs = {RegisterCosts::Kind::probed, weibo_batch}},
          .hides_lists_silently = true,
          .caps_lists = true,
          .max_parallel = 8,
          .buckets = {{.name = "user", .limit = 150, .window = hour, .polled = true},
                      {.name = "ip", .limit = 1000, .window = hour, .polled = true}}};
}

// Ids do not start at 1 and nothing lists them, so their top is found from above: each request tries a batch of ids
// spread over the upper three quarters of what is left. Sparse ids slip through that, so the search then climbs from
// the highest account found, with most tries just above it, until it has missed for long enough. That account is
// in each batch too, to show that the server is answering truly.
class WeiboTopSearch {
 public:
  explicit WeiboTopSearch(std::string_view cursor) {
    const auto parts = pieces_of(cursor, " ");
    if (!parts.empty()) top_ = parse_whole(parts[0]).value_or(top_);
    if (parts.size() == 2) batches_left_ = parse_whole(parts[1]).value_or(0);
  }

  std::vector<std::string> ids() const {
    std::vector<std::string> spread;
    const auto step = std::max<std::uint64_t>(top_ * 3 / 4 / weibo_batch, 1);
    for (std::uint64_t i = 0; batches_left_ == 0 && i < weibo_batch && i * step < top_; ++i)
      spread.push_back(std::to_string(top_ - i * step));
    Rng rng{top_, batches_left_, 0};
    if (batches_left_ > 0) spread.push_back(std::to_string(top_));
    for (std::uint64_t i = 0, id = top_; batches_left_ > 0 && i + 1 < weibo_batch; ++i) {
      const double share = (static_cast<double>(i) + rng.unit()) / weibo_batch;
      id = std::max(id + 1, top_ + static_cast<std::uint64_t>(share * share * static_cast<double>(top_)));
      spread.push_back(std::to_string(id));
    }
    return spread;
  }

  Outcome step(const std::vector<AccountRecord>& found) const {
    std::uint64_t highest = 0;
    for (const auto& account : found) highest = std::max(highest, parse_whole(account.id).value_or(0));
    if (batches_left_ > 0 && highest < top_) return Fault{"the server no longer shows an account that it just showed"};
    // If ids went on past the margin as densely as these, so many batches would hardly miss them all.
    if (highest > (batches_left_ > 0 ? top_ : 0))
      return Continued{
          fmt::format("{} {}", highest, std::min<std::size_t>(1 + 30 / std::max<std::size_t>(found.size() - 1, 1), 8))};
    if (batches_left_ > 1) return Continued{fmt::format("{} {}", top_, batches_left_ - 1)};
    if (batches_left_ == 1) return TopPosition{top_ + top_ / 8 + 1};
    if (top_ > weibo_batch) return Continued{std::to_string(top_ / 4)};
    return Stop{"none of the ids tried belongs to an account; set walk.id_ranges", false};
  }

 private:
  std::uint64_t top_ = 1ULL << 36U;
  std::uint64_t batches_left_ = 0;  // of the climb; 0 on the way down
};

class WeiboClient final : public Client {
 public:
  explicit WeiboClient(const AdapterSettings& settings) : Client{weibo_dialect(), settings, weibo_traits()} {}

 private:
  static constexpr std::size_t user_bucket = 0, ip_bucket = 1;

  Call build(const Question& question) const override {
    if (question.is<QuotaPoll>()) return {get(api("/account/rate_limit_status.json")), "quota"};
    const std::vector<Charge> charges{{user_bucket}, {ip_bucket}};
    if (question.is<Probe, Extent>()) {
      const auto ids = question.is<Probe>() ? names_asked(question) : WeiboTopSearch{question.cursor}.ids();
      return {get(api("/users/counts.json").with("uids", comma_list(ids))), "counts", charges, std::ssize(ids)};
    }
    if (const auto* list = question.as<ListPage>()) {
      auto url =
          api(list->direction == Direction::followers ? "/friendships/followers.json" : "/friendships/friends.json");
      url.with("uid", list->owner.id).with("count", list->limit).with_any("cursor", question.cursor);
      return {get(url), list->name(), charges, list->limit};
    }
    if (const auto ids = names_asked(question); ids.size() > 1) {
      return {get(api("/users/show_batch.json").with("uids", comma_list(ids))), "users", charges, std::ssize(ids)};
    }
    const auto url =
        api("/users/show.json").with(question.is<Resolve>() ? "screen_name" : "uid", names_asked(question).at(0));
    return {get(url), "users", charges, 1};
  }

  Outcome interpret(Reply& reply) override {
    const auto code = reply.body["error_code"].whole();
    // Not every app may look up a batch.
    if (reply.question.is<LookUp>() && names_asked(reply.question).size() > 1 &&
        (code == 10014 || code == 10020 || (reply.status() == 404 && !batches_work_))) {
      traits_.costs.batch_size = 1;
      return AskAgain{};
    }
    if (code) return failure(reply, *code);
    if (!reply.succeeded()) return by_status(reply, "");
    if (reply.question.is<QuotaPoll>()) return quota(reply);
    refusals_in_a_row_ = 0;
    if (reply.question.is<ListPage>()) return page(reply);
    if (reply.question.is<LookUp, Resolve>()) return profiles(reply);
    // These counts are left out, so that the account is looked up and gets its attributes too.
    const auto found = reply.accounts_in(reply.body, [](Json entry) { return AccountRecord{decimal_id(entry["id"])}; });
    if (reply.question.is<Extent>()) return WeiboTopSearch{reply.question.cursor}.step(found);
    return matched_to(reply.question, found);
  }

  // An idle account can show nothing but zeros. Ten of them, and never any counts, mean that the token is to blame.
  Outcome profiles(Reply& reply) {
    const auto* look_up = reply.question.as<LookUp>();
    const auto read = [&](Json user) {
      const bool has_counts = account(user).counts.has_value();
      has_seen_counts_ |= has_counts;
      profiles_without_counts_ += has_counts ? 0 : 1;
      return account(user, look_up == nullptr || look_up->are_tied);
    };
    const bool is_batch = look_up != nullptr && look_up->accounts.size() > 1;
    batches_work_ |= is_batch;
    Profiles answer = is_batch ? matched_to(reply.question, reply.accounts_in(reply.body["users"], read))
                               : answer_of(read(reply.record(reply.body)));
    if (has_seen_counts_ || profiles_without_counts_ < 10) return answer;
    return Stop{"Weibo withholds other users' counts, so this token cannot walk; that takes a commercial contract"};
  }

  Page page(Reply& reply) const {
    if (reply.body.is_array() && reply.body.items().empty()) return {};
    Page answer{reply.accounts_in(reply.body["users"], [&](Json user) { return account(user); })};
    const auto next = reply.body["next_cursor"].scalar();
    if (!next) throw MalformedReply{"the page lacks next_cursor"};
    if (next != "0") answer.next = next;
    return answer;
  }

  AccountRecord account(Json user, bool is_tied = true) const {
    AccountRecord record{.id = decimal_id(user["id"]),
                         .handle = std::string{user["screen_name"].text()},
                         .counts = counts_of(user["followers_count"], user["friends_count"]),
                         .created_at = parse_written_time(user["created_at"].text()),
                         .posts = user["statuses_count"].whole(),
                         .verified = user["verified"].flag()};
    // Withheld counts are absent or all zero, and a zero there is no degree.
    if (!record.counts ||
        (is_tied && record.counts->followers == 0 && record.counts->following == 0 && record.posts < 1)) {
      record.counts.reset();
      record.posts.reset();
      record.state = AccountState::hidden_lists;
    }
    read_fields(user, record);
    return record;
  }

  Done quota(Reply& reply) {
    const auto body = reply.body;
    const auto seconds = body["reset_time_in_seconds"].whole();
    if (!seconds || *seconds > 31 * 86400) throw MalformedReply{"it lacks reset_time_in_seconds"};
    reported_reset_ = reply.now + std::chrono::seconds{*seconds};
    const auto report = [&](std::size_t bucket, Json limit, Json remaining) {
      if (!remaining.whole() || limit.whole() < 1) return;
      reply.reading.quotas.push_back({bucket, limit.whole(), *remaining.whole(), reported_reset_});
    };
    report(user_bucket, body["user_limit"], body["remaining_user_hits"]);
    report(ip_bucket, body["ip_limit"], body["remaining_ip_hits"]);
    return {};
  }

  // The status endpoint can show an hourly quota while a daily one is spent, so a second refusal waits for midnight.
  Duration wait_after_limit(const Reply& reply, bool may_be_daily) {
    using namespace std::chrono;
    if (reply.now >= refused_until_) {  // else this request was in flight with the one that was refused first
      constexpr hours beijing{8};
      refusals_in_a_row_ += may_be_daily ? 1 : 0;
      refused_until_ = ceil<hours>(reply.now + seconds{1});
      if (may_be_daily && refusals_in_a_row_ == 2) {
        refused_until_ = ceil<days>(reply.now + beijing) - beijing;
      } else if (reported_reset_ > reply.now && (!may_be_daily || refusals_in_a_row_ == 1)) {
        refused_until_ = reported_reset_;
      }
    }
    return reply.wait_until(refused_until_) + seconds{4};
  }

  Outcome failure(const Reply& reply, std::int64_t code) {
    const auto is = [&](std::initializer_list<std::int64_t> codes) { return std::ranges::count(codes, code) > 0; };
    const auto text = said(reply, fmt::format("error {}, {}", code, reply.body["error"].text()));
    const auto& question = reply.question;
    if (is({10022, 10023, 10024})) return Limited{text, wait_after_limit(reply, code != 10022)};
    if (is({10001, 10002, 10003, 10009, 10010, 10011})) return Fault{text};
    // The quota question names nobody, so there the invalid user is the token's own.
    if (is({20003, 10013}) && !question.is<QuotaPoll>()) {
      return question.is<Extent>() ? WeiboTopSearch{question.cursor}.step({}) : nobody_there(question);
    }
    if (is({20003, 10013})) return Stop{"the token's own user is not valid (" + text + "); authorise again"};
    if (code == 21335) {
      return Stop{"this token may read only its own lists, so it cannot walk (" + text +
                  "); other people's lists take a commercial contract with Weibo"};
    }
    if (is({10006, 21301, 21314, 21315, 21316, 21317, 21319, 21327, 21332})) {
      return Stop{"token rejected (" + text + "); authorise again"};
    }
    if (is({10004, 10005, 10014, 21321, 21330, 21337})) return Stop{"app or IP lacks permission (" + text + ")"};
    return Stop{text, false};
  }

  WallTime reported_reset_;
  WallTime refused_until_;
  int refusals_in_a_row_ = 0;
  int profiles_without_counts_ = 0;
  bool has_seen_counts_ = false;
  bool batches_work_ = false;
};

}  // namespace

NetworkInfo weibo_network() {
  return weibo_dialect().described(
      {.api = "weibo",
       .needs_token = true,
       .population = "The accounts on Weibo that are connected to the seeds by the follows that the token may list.",
       .everyone = "All accounts on Weibo whose counts the token may read, idle ones too.",
       .profile_link = [](std::string_view,
                          const Subject& account) { return Url{"https://weibo.com/u"}.segment(account.id).text(); },
       .make = make_client<WeiboClient>});
}

}  // namespace saunter
