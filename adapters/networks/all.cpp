#include "adapters/networks/all.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "adapters/client/text.hpp"
#include "base/errors.hpp"

namespace saunter {

std::span<const NetworkInfo> networks() {
  static const std::vector<NetworkInfo> all{twitter_network(), weibo_network(), bluesky_network(),   mastodon_network(),
                                            github_network(),  gitea_network(), plain_mock_network()};
  return all;
}

const NetworkInfo& network_named(std::string_view api) {
  const auto all = networks();
  const auto found = std::ranges::find(all, api, &NetworkInfo::api);
  if (found != all.end()) return *found;
  std::vector<std::string_view> choices(all.size());
  std::ranges::transform(all, choices.begin(), &NetworkInfo::api);
  throw UsageError{
      fmt::format("there is no API \"{}\"; the choices are {}", excerpt_of(api), fmt::join(choices, ", "))};
}

}  // namespace saunter
