#pragma once

#include "adapters/client/client.hpp"

namespace saunter {

const Dialect& github_dialect();

// GitHub's REST API, which is all that works without a token. The GraphQL client builds on it.
class GithubRestClient : public Client {
 public:
  explicit GithubRestClient(const AdapterSettings& settings);

 protected:
  // Indexes into Traits::buckets.
  static constexpr std::size_t core_bucket = 0, rest_minute_bucket = 1, graphql_bucket = 2, graphql_minute_bucket = 3;

  Call build(const Question& question) const override;
  void note_quota(Reply& reply) override;
  Outcome interpret(Reply& reply) override;

  Call rest_call(const Url& url, std::string_view endpoint, std::int64_t most_records) const;
  // The primary or secondary limit, if the reply is about one. `exhausted`: it says so, whatever its headers show.
  std::optional<Limited> limit_in(const Reply& reply, std::string_view message, bool exhausted) const;
  // A private profile shows as one without follows.
  static void mark_if_private(AccountRecord& record, const Question& question);

 private:
  RegisterPage users_from(Reply& reply, const ReadRegister& run) const;
  AccountRecord account(Json user, const Question& question) const;
};

}  // namespace saunter
