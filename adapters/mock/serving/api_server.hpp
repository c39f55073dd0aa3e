#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "adapters/mock/serving/json_text.hpp"
#include "adapters/mock/serving/quota_window.hpp"
#include "adapters/mock/serving/request.hpp"
#include "adapters/mock/serving/roster.hpp"
#include "adapters/mock/serving/settings.hpp"
#include "adapters/mock/simulated_network.hpp"

namespace saunter::simulated {

struct Setup {
  std::shared_ptr<const Graph> graph;
  Settings settings;
};

HttpResponse json_reply(int status, std::string body);

// Ends the work on a request with this reply.
struct Refusal : std::exception {
  explicit Refusal(HttpResponse reply) : response(std::move(reply)) {}

  HttpResponse response;
};

// Part of a directory; empty past its end.
inline std::span<const AccountKey> slice(std::span<const AccountKey> all, std::uint64_t start, std::uint64_t most) {
  start = std::min(start, all.size());
  return all.subspan(start, std::min(most, all.size() - start));
}

enum class TokenState : std::uint8_t { valid, absent, wrong, expired };

struct PageRequest {
  AccountKey owner{};
  Direction direction = Direction::followers;
  std::uint64_t position = 0;  // 0, or an earlier page's `next`; in a list of full pages, any offset
  std::uint64_t limit = 0;
  StateSet left_out = gone;
  std::int64_t cap = unlimited;  // the API's own limit on a list's length
  bool always_full = false;      // only the last page can be short
};

struct Page {
  std::span<const AccountKey> entries;  // they last until the next page is cut
  std::optional<std::uint64_t> next;    // below 2^31
  std::size_t list_length = 0;
};

// What all simulated networks share: faults, tokens, quotas, paging, billing and the tally. A network adds its routes
// and its wire format.
class ApiServer : public SimulatedNetwork {
 public:
  explicit ApiServer(Setup setup, Money price_per_record = {});

  Served serve(const HttpRequest& http, WallTime now) final;
  Tally tally() const final { return tally_; }
  void change(const MockOptions& options, WallTime now) final;
  // Throws UsageError if a quirk was asked for that the network has not read.
  void check_quirks(std::string_view api) const;

 protected:
  // May throw Refusal.
  virtual HttpResponse answer(const Request& request) = 0;
  // The API's way of saying 402 (no credit), 429 (although quota is left), 500, 502 or 503.
  virtual HttpResponse failure(const Request& request, int status) = 0;

  const Settings& settings() const { return settings_; }
  const Roster& roster() const { return roster_; }
  WallTime now() const { return exchange_.now; }
  bool quirk(std::string_view name);
  // Sets a header of the reply, whatever that turns out to be.
  void set_header(std::string name, std::string value);
  void set_header(std::string name, std::int64_t value) { set_header(std::move(name), std::to_string(value)); }

  // Sets the headers PREFIXlimit, PREFIXremaining and PREFIXreset.
  void report_quota(const std::string& prefix, const QuotaWindow& window);

  // A token that the user brought.
  TokenState check_token(std::string_view token);
  // The tokens of a login. `kind` is a word such as "access".
  std::string issue_token(std::string_view kind, Duration lifetime) const;
  TokenState check_issued_token(std::string_view kind, std::string_view token) const;
  Duration access_token_lifetime() const { return settings_.token_lifetime.value_or(std::chrono::hours{2}); }
  // False if it was first spent at least `grace` ago.
  bool spend_refresh_token(std::string_view token, Duration grace);

  // The API's own quota, unless the options replace its figures.
  QuotaWindow quota(std::int64_t limit, Duration length, std::optional<Duration> zone = {}) const;
  // Takes points from the window, or tallies a breach.
  bool admit(QuotaWindow& window, std::int64_t points = 1);

  // The account that a request names, unless it is in one of those states.
  std::optional<AccountKey> by_id(std::string_view id, StateSet left_out = gone);
  std::optional<AccountKey> by_handle(std::string_view handle, StateSet left_out = gone);
  std::optional<AccountKey> named(std::optional<AccountKey> account, StateSet left_out);
  bool exists(std::optional<AccountKey> account) const { return account && !roster_.is(*account, gone); }

  Page cut_page(const PageRequest& asked);
  // For APIs that number their pages, from 1.
  Page cut_numbered_page(PageRequest asked, std::uint64_t number);
  bool follows(AccountKey source, AccountKey target);
  // An opaque cursor of 24 characters that holds a page's `next`. Reading it gives nothing if it is another list's.
  std::string cursor_for(const PageRequest& list, std::uint64_t position) const;
  std::optional<std::uint64_t> read_cursor(const PageRequest& list, std::string_view cursor,
                                           bool expires = false) const;

  void count_record() { ++exchange_.records; }
  void count_login() { ++tally_.logins; }

 private:
  // What is known of the request being served.
  struct Exchange {
    WallTime now;
    Headers headers;
    std::vector<std::uint64_t> pages;
    std::int64_t records = 0;
    bool over_quota = false;
    bool names_failing_account = false;
  };

  Duration elapsed() const { return exchange_.now - *started_; }
  Served serve_with_faults(const Request& request);
  HttpResponse answer_and_bill(const Request& request);
  const std::string& date();

  Settings settings_;
  Roster roster_;
  Money price_;
  std::vector<std::string_view> known_quirks_;
  std::optional<WallTime> started_;
  Exchange exchange_;
  Tally tally_;
  std::map<std::string, WallTime, std::less<>> tokens_first_used_;
  std::map<std::string, WallTime, std::less<>> refresh_tokens_used_;
  boost::unordered_flat_set<std::uint64_t> pages_served_;
  std::pair<std::time_t, std::string> last_date_;
};

}  // namespace saunter::simulated
