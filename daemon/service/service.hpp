#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "config/settings/config.hpp"
#include "daemon/io/event_loop.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// Runs a crawl as a service until it ends: with signals, systemd, the progress line, the listener and recent findings.
// `load` is called again at each reload.
CrawlStatus serve_crawl(EventLoop& loop, const std::function<Config()>& load,
                        const std::optional<std::filesystem::path>& reuse);

// 0 if it finished or was stopped; otherwise this throws the error that fits.
int exit_status_after(CrawlStatus::State state, const std::string& reason);

}  // namespace saunter
