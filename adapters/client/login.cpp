#include "adapters/client/login.hpp"

#include <fmt/format.h>

#include <utility>

#include "adapters/client/url.hpp"
#include "adapters/escaping.hpp"
#include "base/ascii.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace {

bool is_bearer_token(std::string_view text) { return is_word(text, "-._~+/=%"); }

}  // namespace

Login::Login(std::string_view server, std::string_view account, std::string_view saved)
    : owner_{fmt::format("{}@{}", url_encoded(account), server)} {
  const auto parts = pieces_of(saved, " \r\n");
  if (parts.size() != 3 || parts[0] != owner_ || !is_bearer_token(parts[1]) || !is_bearer_token(parts[2])) return;
  access_ = parts[1];
  refresh_ = parts[2];
}

Done Login::granted(Reply& reply, Json access, Json refresh) {
  if (!is_bearer_token(access.text()) || !is_bearer_token(refresh.text())) throw MalformedReply{"it lacks the tokens"};
  from_credentials_ = refresh_.empty();
  access_ = access.text();
  refresh_ = refresh.text();
  refusal_is_news_at_ = reply.now + std::chrono::minutes{1};
  reply.reading.session = fmt::format("{} {} {}", owner_, access_, refresh_);
  return {};
}

bool Login::read_refused(const Reply& reply) {
  // Requests that were in flight with an older token say nothing about this one.
  if (is_due() || reply.sent.headers.find("authorization") != "Bearer " + access_) return true;
  if (reply.now < refusal_is_news_at_) {
    if (from_credentials_) return false;
    refresh_.clear();
  }
  access_.clear();
  return true;
}

bool Login::renewal_refused() { return !std::exchange(refresh_, {}).empty(); }

}  // namespace saunter
