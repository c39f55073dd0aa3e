#pragma once

#include "adapters/networks/github_rest.hpp"

namespace saunter {

// GitHub's GraphQL API, whose lists carry each neighbour's counts. It knows no numeric ids, so those go through REST
// to find a login; all counts come from GraphQL, since the two APIs may count differently.
class GithubGraphqlClient final : public GithubRestClient {
 public:
  explicit GithubGraphqlClient(const AdapterSettings& settings);

 private:
  Call build(const Question& question) const override;
  Outcome interpret(Reply& reply) override;

  Call graphql_call(std::string_view query, std::string_view variables, std::string_view endpoint,
                    std::int64_t users) const;
  Outcome from_rest(Reply& reply);
  std::optional<Outcome> trouble_in(const Reply& reply);
  Outcome page(Reply& reply, const ListPage& asked);
  Outcome unless_renamed(const Reply& reply, const Subject& owner, Outcome verdict);
  Outcome new_login(Reply& reply, const Subject& owner);
  Outcome profiles(Reply& reply) const;
  AccountRecord user_record(Json user, const Question& question) const;
  // Pages and batches are halved when a query is too heavy, and grow back after some have worked.
  bool shrink(const Question& question);
  void set_size(std::uint32_t size);

  std::string selection_;
  struct NewLogin {
    std::string login;  // empty while REST has yet to say
    std::string failed;
  };
  std::map<std::string, NewLogin> renamed_;  // by id, for owners of lists
  std::uint32_t size_ = 0;
  int successes_ = 0;
};

}  // namespace saunter
