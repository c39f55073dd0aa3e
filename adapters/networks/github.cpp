#include "adapters/networks/all.hpp"
#include "adapters/networks/github_graphql.hpp"

namespace saunter {

NetworkInfo github_network() {
  return github_dialect().described(
      {.api = "github",
       .population = "The GitHub users that are connected to the seeds by follows, without organisations and "
                     "private profiles.",
       .everyone =
           "All GitHub users, without organisations. A private profile cannot be told from one without follows.",
       .profile_link =
           [](std::string_view, const Subject& account) {
             return account.handle.empty() ? "" : Url{"https://github.com"}.segment(account.handle).text();
           },
       .make =
           [](const AdapterSettings& settings) {
             return settings.token.empty() ? make_client<GithubRestClient>(settings)
                                           : make_client<GithubGraphqlClient>(settings);
           }});
}

}  // namespace saunter
