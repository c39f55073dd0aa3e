#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <cstdio>

#include "adapters/mock/serving/request.hpp"
#include "adapters/mock/simulated_network.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/io/http_server.hpp"
#include "daemon/io/real_clock.hpp"
#include "lab/generators/load_graph.hpp"

namespace saunter {
namespace {

std::string mock_flag(std::string_view option) {
  std::string flag = fmt::format("--{}", option);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string tally_json(const Tally& tally) {
  return fmt::format(R"({{"requests":{},"records":{},"money":{},"over_quota":{},"repeated_pages":{},"faults":{},)"
                     R"("logins":{},"refreshes":{}}})"
                     "\n",
                     tally.requests, tally.records, tally.money.dollars(), tally.over_quota, tally.repeated_pages,
                     tally.faults, tally.logins, tally.refreshes);
}

Served serve_mock_request(SimulatedNetwork& network, const HttpRequest& request) {
  if (request.url.find("/_mock/") != std::string::npos) {
    const simulated::Request parsed{request};
    const Headers json{{"content-type", "application/json"}};
    if (parsed.has_path("_mock/tally")) return {{200, json, tally_json(network.tally())}};
    if (parsed.has_path("_mock/health")) return {{200, json, "{\"status\":\"ok\"}\n"}};
  }
  return network.serve(request, real_now().wall);
}

int run_mock(const Arguments& arguments) {
  MockOptions options;
  for (const MockOptionInfo& option : mock_options()) {
    const std::string flag = mock_flag(option.name);
    if (arguments.has(flag)) options.emplace(option.name, arguments.text(flag));
  }
  const std::string api = arguments.text("--api");
  // A large graph takes a while to load, so a mistake in the options is found on a tiny one first.
  make_simulated_network(api, std::make_shared<Graph>(Graph{{1}, {}, false}), options);
  const auto network = make_simulated_network(
      api, std::make_shared<Graph>(load_graph(arguments.text("--graph"), arguments.has("--mutual"))), options);

  boost::asio::io_context loop{1};
  boost::asio::signal_set signals{loop, SIGINT, SIGTERM};
  signals.async_wait([&](const boost::system::error_code&, int) { loop.stop(); });
  const HttpServer server{loop, arguments.text("--listen", "127.0.0.1:8080"),
                          [&](const HttpRequest& request) { return serve_mock_request(*network, request); },
                          arguments.has("--gzip")};
  fmt::print("{}\n", server.url());
  std::fflush(stdout);
  loop.run();
  fmt::print("{}", tally_json(network->tally()));
  return 0;
}

}  // namespace

Command mock_command() {
  Command command{"mock",
                  "Serve a graph in an API's format, with its paging, quotas and errors",
                  {{"--api", "twitter, weibo, bluesky, mastodon, github, gitea or mock", Option::Kind::required},
                   {"--graph", "A folder with edges.csv, an edge list, or a generator such as social:100000",
                    Option::Kind::required},
                   {"--mutual", "Serve each edge as a follow in both directions", Option::Kind::flag},
                   {"--listen", "HOST:PORT, where port 0 picks a free one (default: 127.0.0.1:8080)"},
                   {"--gzip", "Compress replies for clients that ask", Option::Kind::flag}},
                  run_mock};
  for (const MockOptionInfo& option : mock_options()) {
    command.options.push_back({mock_flag(option.name), std::string{option.help}});
  }
  return command;
}

}  // namespace saunter
