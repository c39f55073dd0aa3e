#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "adapters/client/reply.hpp"

namespace saunter {

// An access token that expires, and a refresh token that is replaced on each use. A refused access token is refreshed
// once; if that does not help, the configured credentials are used once; then the crawl stops.
class Login {
 public:
  // `saved` is used only if it was made for this account on this server.
  Login(std::string_view server, std::string_view account, std::string_view saved);

  bool is_due() const { return access_.empty(); }
  const std::string& access_token() const { return access_; }
  // Empty when the configured credentials must be used.
  const std::string& refresh_token() const { return refresh_; }

  // Takes the tokens of a successful refresh or log-in, and has them saved.
  Done granted(Reply& reply, Json access, Json refresh);
  void accepted() { refusal_is_news_at_ = {}; }
  // Both return whether there is something left to try.
  bool read_refused(const Reply& reply);
  bool renewal_refused();

 private:
  std::string owner_;
  std::string access_;
  std::string refresh_;
  bool from_credentials_ = false;
  WallTime refusal_is_news_at_;  // a new token that is refused before this, never having worked, has not just expired
};

}  // namespace saunter
