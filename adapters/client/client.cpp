#include "adapters/client/client.hpp"

#include <algorithm>

#include "adapters/client/text.hpp"
#include "adapters/escaping.hpp"
#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/invariant.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

// Empty unless the reply is a web page with a title.
std::string title_of_page(const Reply& reply) {
  const std::string lower = reply.body ? "" : ascii_lower(std::string_view{reply.response.body}.substr(0, 65'536));
  const auto start = lower.find('>', lower.find("<title")), end = lower.find("</title", start);
  if (end == std::string::npos) return {};
  const auto title = std::string_view{reply.response.body}.substr(start + 1, end - start - 1);
  return fmt::format("a web page titled \"{}\"", fmt::join(pieces_of(title, " \t\r\n"), " "));
}

std::string user_agent_with(std::string_view contact) {
  std::string comment;
  for (const char c : trim_blanks(contact)) {
    const bool plain = c == ' ' || (is_visible_ascii(c) && c != '(' && c != ')' && c != '\\');
    comment += plain ? std::string{c} : url_encoded({&c, 1});
  }
  return "saunter/" SAUNTER_VERSION + (comment.empty() ? "" : " (" + comment + ")");
}

std::string configured_server(const Dialect& dialect, const AdapterSettings& settings) {
  if (settings.url.empty() && dialect.default_url.empty()) {
    throw UsageError{fmt::format("{} needs network.url, the address of the server to crawl", dialect.title)};
  }
  return server_url(settings.url.empty() ? dialect.default_url : settings.url, "network.url", dialect.api_prefix);
}

std::vector<std::string_view> keys_of_fields(const Dialect& dialect, const std::vector<std::string>& names) {
  std::vector<std::string_view> keys;
  for (const auto& name : names) {
    const auto field = std::ranges::find(dialect.fields, name, &ProfileField::name);
    invariant(field != dialect.fields.end(), "the network has each field that is asked for");
    keys.push_back(field->key);
  }
  return keys;
}

std::string_view cursor_in(const Outcome& outcome) {
  if (const auto* continued = std::get_if<Continued>(&outcome)) return continued->cursor;
  const auto* page = std::get_if<Page>(std::get_if<Answer>(&outcome));
  return page != nullptr && page->next ? std::string_view{*page->next} : "";
}

}  // namespace

NetworkInfo Dialect::described(NetworkInfo network) const {
  network.title = title;
  network.default_url = default_url;
  for (const ProfileField& field : fields) network.fields.push_back(field.name);
  return network;
}

Client::Client(const Dialect& dialect, const AdapterSettings& settings, Traits traits)
    : traits_{std::move(traits)},
      server_{configured_server(dialect, settings)},
      token_{settings.token},
      address_{Address::parse(server_).value_or(Address{})},
      field_keys_{keys_of_fields(dialect, settings.fields)},
      dialect_{dialect},
      user_agent_{user_agent_with(settings.contact)} {
  if (settings.login.empty()) {
    if (!std::ranges::all_of(token_, is_visible_ascii)) {
      throw UsageError{"the token holds a space, a line break or a character outside ASCII; give the token alone"};
    }
    return;
  }
  if (!dialect.has_login) throw UsageError{fmt::format("{} has no use for network.login; remove it", dialect.title)};
  if (token_.empty()) throw UsageError{"network.login needs its secret, in token_file or SAUNTER_TOKEN"};
  login_.emplace(server_, settings.login, settings.session);
}

Reference Client::parse_reference(const Reference& given) const {
  return parse_account_name(given, dialect_.naming, dialect_.title, server_);
}

Call Client::call(const Question& question) const {
  if (question.is<LogIn>() && robots_are_due(address_.origin)) {
    return {robots_request(address_.origin), login_ ? "login" : "robots"};
  }
  auto made = build(question);
  if (const auto moved = redirects_.find(made.request.url); moved != redirects_.end()) made.request.url = moved->second;
  if (robots_.empty()) return made;
  // A further host's file is read in place of the first request to it.
  const std::string origin{origin_of(made.request.url)};
  if (origin != address_.origin && robots_are_due(origin)) return {robots_request(origin), "robots", made.charges};
  if (!robots_allow(made.request.url)) made.forbidden = forbidden_by_robots(made.request.url);
  return made;
}

HttpRequest Client::anonymous_get(const Url& url) const {
  return {.url = url.text(), .headers = {{"user-agent", user_agent_}}};
}

HttpRequest Client::get(const Url& url) const {
  auto request = anonymous_get(url);
  const auto& token = login_ ? login_->access_token() : token_;
  if (!token.empty()) request.headers.emplace_back("authorization", fmt::format("{} {}", dialect_.token_scheme, token));
  return request;
}

HttpRequest Client::post(const Url& url, std::string_view content_type, std::string body) const {
  auto request = get(url);
  request.method = "POST";
  request.headers.emplace_back("content-type", content_type);
  request.body = std::move(body);
  return request;
}

Reading Client::read(const Question& question, const HttpRequest& sent, const HttpResponse& response, WallTime now) {
  const bool in_lines = response.status == 200 && answers_in_lines(question);
  const Json body = in_lines ? parser_.parse(fmt::format("[{}]", fmt::join(pieces_of(response.body, "\r\n"), ",")))
                             : parser_.parse(response.body);
  Reply reply{question, sent, response, now, body};
  try {
    reply.reading.outcome = outcome_of(reply);
  } catch (const MalformedReply& flaw) {
    reply.reading.outcome =
        Fault{title_of_page(reply).empty() ? fmt::format("{}'s reply cannot be used: {}", dialect_.title, flaw.what())
                                           : said(reply, "")};
  }
  return std::move(reply.reading);
}

Outcome Client::outcome_of(Reply& reply) {
  if (const auto origin = robots_asked_of(reply)) return read_robots(reply, *origin);
  note_quota(reply);
  if (reply.redirects() && follow_redirect(reply)) return AskAgain{};
  std::erase_if(redirects_, [&](const auto& redirect) { return redirect.second == reply.sent.url; });
  // A refusal's meaning is often in its body alone, so one that is cut short says nothing yet.
  const bool cut_refusal = reply.response.body.starts_with('{') && reply.status() != 429;
  if (!reply.body && (reply.succeeded() || cut_refusal)) throw MalformedReply{parser_.problem()};

  // The API speaks JSON, so a page is the word of something in front of it.
  const bool is_page = !title_of_page(reply).empty() && (reply.status() == 401 || reply.status() == 403);
  auto outcome = reply.redirects() || is_page ? by_status(reply, "") : interpret(reply);
  if (auto* stop = std::get_if<Stop>(&outcome)) stop->may_pass = !stop->needs_person || !reply.body;
  if (login_ && reply.succeeded() && reply.sent.method == "GET" && reply.sent.headers.find("authorization")) {
    login_->accepted();
  }
  for (const auto secret : secrets(reply.sent)) {
    // A token of a few characters is a placeholder, and turns up in cursors by chance.
    if (secret.size() >= 12 && cursor_in(outcome).find(secret) != std::string_view::npos) {
      throw MalformedReply{"its cursor repeats our token"};
    }
  }
  return outcome;
}

bool Client::follow_redirect(const Reply& reply) {
  const auto target = Address::parse(reply.header("location"), reply.sent.url);
  const auto source = Address::parse(reply.sent.url);
  if (!target || !source || target->origin != source->origin) return false;
  bool chained = false;
  for (auto& [from, to] : redirects_) {
    if (to != reply.sent.url) continue;
    to = target->url();
    chained = true;
  }
  if (!chained) redirects_[reply.sent.url] = target->url();
  return true;
}

Outcome Client::by_status(const Reply& reply, std::string_view message) const {
  const int status = reply.status();
  if (reply.redirects()) {
    const auto target = Address::parse(reply.header("location"), reply.sent.url);
    return Stop{said(reply, "moved to " + (target ? target->origin : "an unreadable address")) +
                    "; saunter stays on the configured server, so correct network.url if you trust the other",
                false};
  }
  auto reason = said(reply, message);
  if (status == 429) return Limited{std::move(reason), reply.asked_wait()};
  if (status >= 500 || status == 408 || status == 425 || status < 300) return Fault{std::move(reason)};
  if (status == 403 && !reply.body) {
    return Stop{reason +
                "; a firewall or proxy bars this machine or its user agent, so ask the server's administrator"};
  }
  if (status == 401 && token_.empty()) return Stop{reason + "; this server wants a token, in network.token_file"};
  if (status == 401) return Stop{"token rejected (" + reason + "); put a valid one in its place and run again"};
  if (status == 402 || status == 403) return Stop{"access refused (" + reason + "); check what the token may read"};
  return Stop{reason + "; check network.url and network.api", false};
}

Outcome Client::token_refused(const Reply& reply, std::string_view message) {
  if (!login_) return by_status(reply, message);
  Stop stop{"credentials refused (" + said(reply, message) + "); check network.login and the token"};
  if (reply.question.is<LogIn>() ? login_->renewal_refused() : login_->read_refused(reply)) return AskAgain{};
  return stop;
}

std::string Client::said(const Reply& reply, std::string_view message) const {
  // Secrets go before the text is shortened, or half of one could remain.
  std::string text{message.empty() ? title_of_page(reply) : message.substr(0, 16'384)};
  for (const auto secret : secrets(reply.sent)) {
    for (const auto& form : {std::string{secret}, url_encoded(secret)}) {
      for (auto at = text.find(form); at != std::string::npos; at = text.find(form, at + 3)) {
        text.replace(at, form.size(), "***");
      }
    }
  }
  return fmt::format("{} answered {}{}{}", dialect_.title, reply.status(), text.empty() ? "" : ": ", excerpt_of(text));
}

std::vector<std::string_view> Client::secrets(const HttpRequest& sent) const {
  const auto authorization = sent.headers.find("authorization").value_or("");
  std::vector<std::string_view> all{token_, authorization.substr(authorization.find(' ') + 1)};
  if (login_) all.insert(all.end(), {login_->access_token(), login_->refresh_token()});
  std::erase(all, "");
  return all;
}

void Client::read_fields(Json account, AccountRecord& record) const {
  record.fields.reserve(field_keys_.size());
  for (const auto key : field_keys_) record.fields.push_back(account[key].scalar());
}

}  // namespace saunter
