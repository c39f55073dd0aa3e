#include "daemon/service/crawl_site.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "daemon/crawl/fixed_settings.hpp"
#include "daemon/fetch/named_people.hpp"
#include "daemon/io/curl_world.hpp"
#include "daemon/io/real_clock.hpp"
#include "daemon/io/simulated_world.hpp"
#include "lab/generators/load_graph.hpp"

namespace saunter {
namespace {

std::unique_ptr<SimulatedNetwork> simulate(const Config& config, NetworkSetup& setup) {
  const auto graph = std::make_shared<const Graph>(load_graph(config.mock->graph, config.mock->mutual));
  // The ranges that an adapter knows are those of the real network.
  if (config.id_ranges.empty() && !setup.id_ranges.empty()) {
    setup.id_ranges = {{graph->id(key_at(0)), graph->id(key_at(graph->size() - 1))}};
  }
  try {
    return make_simulated_network(config.network.api, graph, config.mock->options);
  } catch (const UsageError& error) {
    std::string key = "mock.graph";
    for (const auto& [name, value] : config.mock->options) {
      if (std::string_view{error.what()}.substr(0, 40 + name.size()).find(name) != std::string::npos)
        key = "mock." + name;
    }
    throw UsageError(fmt::format("{}: {}", config.origin(key), error.what()));
  }
}

}  // namespace

CrawlSite::CrawlSite(const Config& config, EventLoop& loop, const std::optional<std::filesystem::path>& reuse)
    : setup(set_up_network(config)) {
  auto network = config.mock ? simulate(config, setup) : nullptr;
  if (reuse) check_reusable(*reuse, config);
  file.emplace(config.database, config.mock ? Durability::crash : Durability::power_loss);
  if (reuse) file->reuse(*reuse);
  check_exclusions(file->db, config.excluded, *setup.adapter);
  if (!network) {
    world = make_curl_world(loop, config.network.timeout, config.network.ca_file);
    return;
  }
  // A resumed crawl's simulated clock goes on from where it was.
  const WallTime start = std::max(real_now().wall, read_crawl_status(file->db).value_or(CrawlStatus{}).updated_at);
  world = std::make_unique<SimulatedWorld>(std::move(network), start, config.network.timeout);
}

}  // namespace saunter
