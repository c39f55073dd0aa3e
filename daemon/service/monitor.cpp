#include "daemon/service/monitor.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "daemon/fetch/network_setup.hpp"

namespace saunter {
namespace {

Served monitor_reply(int status, std::string body, const std::string& type = "text/plain; charset=utf-8") {
  return {{status, {{"content-type", type}, {"x-content-type-options", "nosniff"}}, std::move(body)}};
}

}  // namespace

Served serve_monitor(const HttpRequest& request, bool on_loopback, const Sighting& sighting,
                     const std::filesystem::path& report_file) {
  if (on_loopback && !is_loopback(request.url)) return monitor_reply(403, "ask for localhost or 127.0.0.1\n");
  if (request.method != "GET" && request.method != "HEAD") return monitor_reply(405, "only GET is served\n");
  std::string_view path = request.url;
  path.remove_prefix(std::min(path.size(), path.find('/', path.find("//") + 2)));
  path = path.substr(0, path.find('?'));

  if (path == "/healthz") {
    return monitor_reply(exit_status_of(sighting) == 0 ? 200 : 503, fmt::format("{}\n", condition_of(sighting)));
  }
  if (path == "/status") return monitor_reply(200, status_json(sighting), "application/json");
  if (path == "/metrics") return monitor_reply(200, status_metrics(sighting), "text/plain; version=0.0.4");
  if (path != "/" && path != "/report") return monitor_reply(404, "try /report, /status, /metrics or /healthz\n");
  std::ostringstream page;
  page << std::ifstream(report_file).rdbuf();
  if (page.view().empty()) return monitor_reply(503, "the first report is not ready yet\n");
  return monitor_reply(200, page.str(), "text/html; charset=utf-8");
}

}  // namespace saunter
