#pragma once

#include <functional>
#include <optional>

#include "daemon/service/crawl_site.hpp"
#include "results/render/document.hpp"

namespace saunter {

// Told of each thing that is found in order, as soon as it is.
using Passed = std::function<void(std::string_view what, const std::string& finding)>;

// Tries the config, the disk, the seeds and the network with a few requests. Given `pilot`, it also walks for that
// many, and returns a forecast. Throws what is wrong, or Halt.
std::optional<Document> check_crawl(CrawlSite& site, const Config& config, std::optional<std::uint64_t> pilot,
                                    const Passed& passed);

}  // namespace saunter
