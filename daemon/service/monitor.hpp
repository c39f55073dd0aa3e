#pragma once

#include <filesystem>

#include "adapters/http.hpp"
#include "daemon/service/status_views.hpp"

namespace saunter {

// Answers /healthz, /status, /metrics, and /report (also /) with the page last written to `report_file`.
// A listener on loopback answers only to a loopback name, so that a web page cannot reach it by rebinding its own.
Served serve_monitor(const HttpRequest& request, bool on_loopback, const Sighting& sighting,
                     const std::filesystem::path& report_file);

}  // namespace saunter
