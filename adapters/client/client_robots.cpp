// How a client fetches and obeys each host's robots.txt (RFC 9309).
#include <chrono>

#include "adapters/client/client.hpp"

namespace saunter {
namespace {

constexpr Duration robots_lifetime = std::chrono::hours{24};
constexpr int most_robots_redirects = 5;

}  // namespace

bool Client::robots_are_due(std::string_view origin) const {
  const auto found = robots_.find(origin);
  return dialect_.reads_robots &&
         (found == robots_.end() || !found->second.rules || now_ >= found->second.read_at + robots_lifetime);
}

bool Client::robots_allow(std::string_view url) const {
  const auto found = robots_.find(origin_of(url));
  return found == robots_.end() || !found->second.rules || found->second.rules->allow(url.substr(found->first.size()));
}

bool Client::robots_allow_lists(const Subject& account) const {
  const auto found = robots_.find(address_.origin);
  if (found == robots_.end() || !found->second.rules || found->second.rules->is_empty()) return true;
  const auto is_allowed = [&](Direction direction) {
    return robots_allow(list_request({ListPage{account, direction, traits_.costs.page_size}}).url);
  };
  return is_allowed(Direction::followers) && is_allowed(Direction::following);
}

HttpRequest Client::robots_request(const std::string& origin) const {
  const auto found = robots_.find(origin);
  const bool has_moved = found != robots_.end() && !found->second.moved_to.empty();
  HttpRequest request = anonymous_get(Url{has_moved ? found->second.moved_to : origin + "/robots.txt"});
  request.public_only = origin_of(request.url) != origin;
  return request;
}

Stop Client::forbidden_by_robots(std::string_view url) const {
  return {
      fmt::format("{}/robots.txt forbids a request that the crawl needs; its administrator can allow the user "
                  "agent \"saunter\" there",
                  origin_of(url))};
}

// The origin whose file this is, if it is one.
std::optional<std::string> Client::robots_asked_of(const Reply& reply) const {
  if (reply.question.is<LogIn>() && reply.sent.method == "GET" && dialect_.reads_robots) return address_.origin;
  for (const auto& [origin, robots] : robots_) {
    if (robots.moved_to == reply.sent.url) return origin;
  }
  const std::string origin{origin_of(reply.sent.url)};
  return reply.sent.url == origin + "/robots.txt" ? std::optional{origin} : std::nullopt;
}

Outcome Client::read_robots(const Reply& reply, const std::string& origin) {
  Robots& robots = robots_[origin];
  if (reply.redirects() && robots.redirects < most_robots_redirects) {
    const auto target = Address::parse(reply.header("location"), reply.sent.url);
    if (!target) return Fault{said(reply, "robots.txt has moved to an unreadable address")};
    robots.moved_to = target->url();
    ++robots.redirects;
    return AskAgain{};
  }
  // While the file is out of reach, nothing is allowed.
  if (reply.status() == 429 || reply.status() >= 500) return by_status(reply, "");
  robots = {RobotRules{reply.status() < 300 ? std::string_view{reply.response.body} : ""}, now_};
  if (origin != address_.origin) return AskAgain{};
  // A rule against everybody's lists is no account's opt-out.
  if (robots_allow_lists({"0", "0"})) return Done{};
  robots = {};
  return forbidden_by_robots(origin);
}

}  // namespace saunter
