#include "adapters/mock/simulated_network.hpp"

#include <fmt/format.h>

#include <array>

#include "adapters/mock/networks/all.hpp"
#include "base/errors.hpp"

namespace saunter {
namespace simulated {
namespace {

struct Maker {
  std::string_view api;
  std::unique_ptr<ApiServer> (*make)(Setup setup);
  bool has_outsiders = false;  // accounts that are listed, and are not of the population
};

constexpr std::array makers{
    Maker{"twitter", make_twitter},     Maker{"weibo", make_weibo},
    Maker{"bluesky", make_bluesky},     Maker{"mastodon", make_mastodon, true},
    Maker{"github", make_github, true}, Maker{"gitea", make_gitea, true},
    Maker{"mock", make_plain},
};

}  // namespace
}  // namespace simulated

std::unique_ptr<SimulatedNetwork> make_simulated_network(std::string_view api, std::shared_ptr<const Graph> graph,
                                                         const MockOptions& options) {
  std::vector<std::string_view> choices;
  for (const simulated::Maker& maker : simulated::makers) {
    choices.push_back(maker.api);
    if (maker.api != api) continue;
    simulated::Settings settings = simulated::read_settings(options);
    if (!maker.has_outsiders) settings.outside = 0;
    auto server = maker.make({std::move(graph), std::move(settings)});
    server->check_quirks(api);
    return server;
  }
  throw UsageError(fmt::format("there is no simulated network \"{}\"; choose from {}", api, fmt::join(choices, ", ")));
}

}  // namespace saunter
