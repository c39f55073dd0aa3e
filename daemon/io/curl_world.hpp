#pragma once

#include <filesystem>
#include <memory>

#include "daemon/io/event_loop.hpp"
#include "daemon/io/world.hpp"

namespace saunter {

// The real clock, and libcurl's multi socket interface on the event loop. `wait` returns at least once a second.
// `timeout` covers a whole request. Redirects are left to the adapters.
std::unique_ptr<World> make_curl_world(EventLoop& loop, Duration timeout, const std::filesystem::path& ca_file);

}  // namespace saunter
