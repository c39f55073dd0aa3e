#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/adapter.hpp"
#include "adapters/client/json.hpp"
#include "adapters/client/login.hpp"
#include "adapters/client/records.hpp"
#include "adapters/client/references.hpp"
#include "adapters/client/reply.hpp"
#include "adapters/client/robots.hpp"
#include "adapters/client/url.hpp"

namespace saunter {

// A choice for `network.fields`, and the member of the API's account object that holds it.
struct ProfileField {
  std::string_view name;
  std::string_view key;
};

// What sets one API's client apart, as data.
struct Dialect {
  std::string_view title;
  std::string_view default_url;
  std::string_view api_prefix;  // of every path
  std::string_view token_scheme = "Bearer";
  bool has_login = false;  // whether `network.login` turns the token into expiring ones
  std::vector<ProfileField> fields;
  Naming naming;
  bool reads_robots = false;  // whether each host's robots.txt must allow each request

  // Adds the title, the address and the fields.
  NetworkInfo described(NetworkInfo network) const;
};

// What all adapters share: headers, redirects, robots.txt, parsing, the usual errors, and keeping secrets.
class Client : public Adapter {
 public:
  const Traits& traits() const final { return traits_; }
  Call call(const Question& question) const final;
  Reading read(const Question& question, const HttpRequest& sent, const HttpResponse& response, WallTime now) final;
  bool needs_login() const final { return robots_are_due(address_.origin) || (login_ && login_->is_due()); }
  void note_time(SteadyTime now) final { now_ = now; }
  Reference parse_reference(const Reference& given) const override;

 protected:
  // The dialect must outlive the client.
  Client(const Dialect& dialect, const AdapterSettings& settings, Traits traits);

  virtual Call build(const Question& question) const = 0;
  // Whether a success is JSON lines. They are then read as an array.
  virtual bool answers_in_lines(const Question& /*question*/) const { return false; }
  // Sees every reply first, also redirects and those that are not JSON.
  virtual void note_quota(Reply& /*reply*/) {}
  // Sees every reply but redirects and a 200 that is not JSON. May throw MalformedReply.
  virtual Outcome interpret(Reply& reply) = 0;

  Url api(std::string_view path) const { return Url{server_ + std::string{dialect_.api_prefix} + std::string{path}}; }
  HttpRequest anonymous_get(const Url& url) const;
  HttpRequest get(const Url& url) const;
  HttpRequest post(const Url& url, std::string_view content_type, std::string body) const;

  // What a status means where the API gives it no meaning of its own. `message` is the server's.
  Outcome by_status(const Reply& reply, std::string_view message) const;
  // "X answered 403: message", safe to show.
  std::string said(const Reply& reply, std::string_view message) const;
  // The server refused the token: renews it where that is possible, and stops otherwise.
  Outcome token_refused(const Reply& reply, std::string_view message);

  void read_fields(Json account, AccountRecord& record) const;
  // Whether robots.txt lets us read both lists of this account.
  bool robots_allow_lists(const Subject& account) const;
  // The request for a page of a list, where `build` may put another before it.
  virtual HttpRequest list_request(const Question& question) const { return build(question).request; }

  Traits traits_;
  const std::string server_;
  const std::string token_;
  const Address address_;
  std::vector<std::string_view> field_keys_;  // in the order of `network.fields`
  std::optional<Login> login_;

 private:
  // One host's robots.txt.
  struct Robots {
    std::optional<RobotRules> rules;
    SteadyTime read_at;
    std::string moved_to;  // while redirects are being followed
    int redirects = 0;
  };

  bool robots_are_due(std::string_view origin) const;
  bool robots_allow(std::string_view url) const;
  HttpRequest robots_request(const std::string& origin) const;
  Stop forbidden_by_robots(std::string_view url) const;
  std::optional<std::string> robots_asked_of(const Reply& reply) const;
  Outcome read_robots(const Reply& reply, const std::string& origin);
  Outcome outcome_of(Reply& reply);
  bool follow_redirect(const Reply& reply);
  std::vector<std::string_view> secrets(const HttpRequest& sent) const;

  const Dialect& dialect_;
  const std::string user_agent_;
  JsonParser parser_;
  std::map<std::string, Robots, std::less<>> robots_;  // by origin
  SteadyTime now_;
  std::map<std::string, std::string> redirects_;  // from a URL that we build to where it leads, until that has answered
};

// For servers that publish no limit.
inline Bucket polite_pace(std::string name) {
  return {.name = std::move(name), .limit = 50, .window = std::chrono::seconds{5}, .pace = true};
}

template <class SomeClient>
std::unique_ptr<Adapter> make_client(const AdapterSettings& settings) {
  return std::make_unique<SomeClient>(settings);
}

}  // namespace saunter
