#include "adapters/mock/serving/api_server.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "base/random.hpp"

namespace saunter::simulated {
namespace {

HttpResponse proxy_page(int status, std::string_view title) {
  return {
      status,
      {{"content-type", "text/html"}},
      fmt::format("<!DOCTYPE html>\n<html><head><title>{0}</title></head><body><h1>{0}</h1></body></html>\n", title)};
}

std::optional<FaultKind> pick_fault(const Settings& settings, Duration elapsed, Rng& rng) {
  if (rng.unit() >= settings.faults || elapsed >= settings.faults_for.value_or(Duration::max())) return std::nullopt;
  if (!settings.fault_kinds.empty()) return settings.fault_kinds[rng.below(settings.fault_kinds.size())];
  return static_cast<FaultKind>(rng.below(static_cast<unsigned>(FaultKind::html_404) + 1));
}

}  // namespace

HttpResponse json_reply(int status, std::string body) {
  return {status, {{"content-type", "application/json; charset=utf-8"}}, std::move(body)};
}

ApiServer::ApiServer(Setup setup, Money price_per_record)
    : settings_(std::move(setup.settings)),
      roster_(std::move(setup.graph), settings_),
      price_(settings_.price.value_or(price_per_record)) {}

Served ApiServer::serve(const HttpRequest& http, WallTime now) {
  exchange_ = {.now = now + settings_.clock_skew};
  if (!started_) started_ = exchange_.now;
  roster_.advance(elapsed());
  ++tally_.requests;

  Served served = serve_with_faults(Request{http});
  Headers& headers = served.response.headers;
  headers.reserve(headers.size() + exchange_.headers.size() + 1);
  std::ranges::move(exchange_.headers, std::back_inserter(headers));
  headers.emplace_back("date", date());
  if (exchange_.over_quota) ++tally_.over_quota;
  return served;
}

void ApiServer::change(const MockOptions& options, WallTime now) {
  settings_ = read_settings(options, settings_);
  const Duration elapsed = started_ ? now + settings_.clock_skew - *started_ : Duration{0};
  if (options.contains("false_spell")) settings_.false_spell.start += elapsed;
  if (options.contains("partial_outage")) settings_.partial_outage.start += elapsed;
  roster_.forget_lists();
}

Served ApiServer::serve_with_faults(const Request& request) {
  Rng rng{settings_.fault_seed, 0, static_cast<std::uint64_t>(tally_.requests)};
  const Duration delay =
      settings_.latency + Duration{rng.below(static_cast<std::uint64_t>(settings_.jitter.count()) + 1)};
  if (settings_.outage.covers(elapsed())) {
    ++tally_.faults;
    return {failure(request, 503), delay};
  }
  const auto fault = pick_fault(settings_, elapsed(), rng);
  if (!fault) {
    Served served{answer_and_bill(request), delay};
    for (const std::uint64_t page : exchange_.pages) tally_.repeated_pages += pages_served_.insert(page).second ? 0 : 1;
    return served;
  }
  ++tally_.faults;
  switch (*fault) {
    case FaultKind::server_error:
      return {failure(request, std::array{500, 502, 503}[rng.below(3)]), delay};
    case FaultKind::html_504:
      return {proxy_page(504, "504 Gateway Time-out"), delay};
    case FaultKind::html_200:
      return {proxy_page(200, "Down for maintenance"), delay};
    case FaultKind::html_404:
      return {proxy_page(404, "404 Not Found"), delay};
    case FaultKind::stray_429:
      return {failure(request, 429), delay};
    // The rest strike on the way back, when the quota is used and the records are billed.
    case FaultKind::cut_body:
      return {answer_and_bill(request), delay, Served::Delivery::cut_body};
    case FaultKind::reset:
      return {answer_and_bill(request), delay, Served::Delivery::reset};
    case FaultKind::stall:
      return {answer_and_bill(request), delay, Served::Delivery::stall};
    case FaultKind::cut_json:
      break;
  }
  Served served{answer_and_bill(request), delay};
  std::string& body = served.response.body;
  if (body.size() > 1) body.resize(1 + rng.below(body.size() - 1));
  return served;
}

HttpResponse ApiServer::answer_and_bill(const Request& request) {
  if (request.is_get("robots.txt")) {
    const char* rules = settings_.robots_forbidden ? "User-agent: *\nDisallow: /\n" : "User-agent: *\nAllow: /\n";
    return {200, {{"content-type", "text/plain"}}, rules};
  }
  HttpResponse response;
  try {
    response = answer(request);
  } catch (Refusal& refusal) {
    response = std::move(refusal.response);
  }
  if (exchange_.names_failing_account) {
    ++tally_.faults;
    response = failure(request, 500);
  } else if (response.status == 200 && settings_.credit && tally_.money >= *settings_.credit) {
    response = failure(request, 402);
  }
  if (response.status != 200) {
    exchange_.pages.clear();
    return response;
  }
  tally_.records += exchange_.records;
  tally_.money = tally_.money + price_ * exchange_.records;
  return response;
}

const std::string& ApiServer::date() {
  const std::time_t second = now().time_since_epoch() / std::chrono::seconds{1};
  if (last_date_.second.empty() || last_date_.first != second) {
    last_date_ = {second, fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(second))};
  }
  return last_date_.second;
}

bool ApiServer::quirk(std::string_view name) {
  known_quirks_.push_back(name);
  return std::ranges::find(settings_.quirks, name) != settings_.quirks.end();
}

void ApiServer::check_quirks(std::string_view api) const {
  for (const std::string& name : settings_.quirks) {
    if (std::ranges::find(known_quirks_, name) != known_quirks_.end()) continue;
    throw UsageError(fmt::format("the simulated {} has no quirk \"{}\"; it has {}{}", api, name,
                                 known_quirks_.empty() ? "none" : "", fmt::join(known_quirks_, ", ")));
  }
}

void ApiServer::set_header(std::string name, std::string value) {
  std::erase_if(exchange_.headers, [&](const auto& header) { return header.first == name; });
  exchange_.headers.emplace_back(std::move(name), std::move(value));
}

void ApiServer::report_quota(const std::string& prefix, const QuotaWindow& window) {
  set_header(prefix + "limit", window.limit());
  set_header(prefix + "remaining", window.remaining());
  set_header(prefix + "reset", window.end_in_epoch_seconds());
}

TokenState ApiServer::check_token(std::string_view token) {
  if (token.empty()) return TokenState::absent;
  if (settings_.token && token != *settings_.token) return TokenState::wrong;
  if (!settings_.token_lifetime) return TokenState::valid;
  const WallTime first_used = tokens_first_used_.emplace(token, now()).first->second;
  return now() - first_used < *settings_.token_lifetime ? TokenState::valid : TokenState::expired;
}

// KIND.EXPIRY.SERIAL, so that a token saved by a client still works when the mock has been restarted.
std::string ApiServer::issue_token(std::string_view kind, Duration lifetime) const {
  return fmt::format("{}.{}.{}", kind, (now() + lifetime).time_since_epoch().count(), tally_.requests);
}

TokenState ApiServer::check_issued_token(std::string_view kind, std::string_view token) const {
  if (token.empty()) return TokenState::absent;
  const auto parts = split_at(token, '.');
  const auto expiry = parts.size() == 3 && parts[0] == kind ? parse_whole(parts[1]) : std::nullopt;
  if (!expiry) return TokenState::wrong;
  return now() < WallTime{Duration{*expiry}} ? TokenState::valid : TokenState::expired;
}

bool ApiServer::spend_refresh_token(std::string_view token, Duration grace) {
  const auto [use, is_first] = refresh_tokens_used_.emplace(token, now());
  if (!is_first && now() - use->second >= grace) return false;
  ++tally_.refreshes;
  return true;
}

QuotaWindow ApiServer::quota(std::int64_t limit, Duration length, std::optional<Duration> zone) const {
  return {settings_.quota.value_or(limit), settings_.window.value_or(length), zone};
}

bool ApiServer::admit(QuotaWindow& window, std::int64_t points) {
  const bool admitted = window.take(now(), points);
  if (!admitted) exchange_.over_quota = true;
  return admitted;
}

std::optional<AccountKey> ApiServer::named(std::optional<AccountKey> account, StateSet left_out) {
  if (!account) return std::nullopt;
  const bool is_down = settings_.partial_outage.covers(elapsed()) && roster_.fails_in_outage(*account);
  if (is_down || settings_.failing.contains(roster_.graph().id(*account))) exchange_.names_failing_account = true;
  return roster_.is(*account, left_out) || roster_.lie() == Lie::missing ? std::nullopt : account;
}

std::optional<AccountKey> ApiServer::by_id(std::string_view id, StateSet left_out) {
  const auto number = parse_whole(id);
  return number ? named(roster_.find_id(*number), left_out) : std::nullopt;
}

std::optional<AccountKey> ApiServer::by_handle(std::string_view handle, StateSet left_out) {
  return named(roster_.find_handle(handle), left_out);
}

}  // namespace saunter::simulated
