#pragma once

#include <map>

#include "adapters/mock/serving/api_server.hpp"

namespace saunter::simulated {

// GitHub's REST API (github.cpp) and its GraphQL API (github_graphql.cpp). Accounts outside the population are
// organisations, and the token belongs to the graph's first account.
class GithubServer : public ApiServer {
 public:
  using ApiServer::ApiServer;

 private:
  class Query;

  static constexpr StateSet organisations{AccountState::outside};

  HttpResponse answer(const Request& request) override;
  HttpResponse failure(const Request& request, int status) override;
  static HttpResponse error(int status, std::string_view message);
  void report(const QuotaWindow& window, std::string_view resource);
  void keep_secondary_limit(const Request& request, std::string_view endpoint, std::int64_t each_minute);

  std::string node_id(AccountKey account) const;
  std::optional<AccountKey> by_node_id(std::string_view text);
  // A private profile shows no follows, and an organisation follows nobody.
  bool shows(AccountKey account, Direction direction) const;
  std::uint32_t shown_count(AccountKey account, Direction direction) const;

  HttpResponse rest(const Request& request);
  AccountKey subject(const Request& request);
  void write_short_user(JsonText& out, AccountKey account);
  HttpResponse full_user(AccountKey account);
  HttpResponse short_users(std::span<const AccountKey> accounts);
  HttpResponse list(const Request& request, Direction direction);
  HttpResponse all_users(const Request& request);
  HttpResponse quota_status(QuotaWindow& core);

  HttpResponse graphql(const Request& request);

  QuotaWindow anonymous_ = quota(60, std::chrono::hours{1});
  QuotaWindow signed_in_ = quota(5000, std::chrono::hours{1});
  QuotaWindow points_ = quota(5000, std::chrono::hours{1});
  std::map<std::string_view, QuotaWindow> secondary_;
  const StateSet unlisted_ = quirk("private_unlisted") ? gone | withdrawn : gone;
  const int limited_status_ = quirk("limit_429") ? 429 : 403;
  const bool new_limit_type_ = quirk("new_limit_type");
  const bool free_counts_ = quirk("free_counts");
  const std::uint64_t most_users_in_a_query_ = quirk("resource_limit") ? 50 : 1000;
};

}  // namespace saunter::simulated
