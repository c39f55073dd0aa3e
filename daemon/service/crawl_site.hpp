#pragma once

#include <memory>
#include <optional>

#include "daemon/fetch/network_setup.hpp"
#include "daemon/io/event_loop.hpp"
#include "daemon/io/world.hpp"
#include "storage/sqlite/crawl_file.hpp"

namespace saunter {

// All that a config names, opened: the network, real or simulated, and the database. Whatever can be wrong with the
// config is found before the database is touched.
struct CrawlSite {
  CrawlSite(const Config& config, EventLoop& loop, const std::optional<std::filesystem::path>& reuse);

  NetworkSetup setup;
  std::optional<CrawlFile> file;
  std::unique_ptr<World> world;
};

}  // namespace saunter
