#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "adapters/mock/simulated_network.hpp"
#include "base/errors.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/io/http_server.hpp"
#include "daemon/io/log.hpp"
#include "daemon/io/real_clock.hpp"
#include "daemon/io/signals.hpp"
#include "daemon/service/service.hpp"
#include "lab/generators/generators.hpp"
#include "results/render/document.hpp"
#include "results/render/output_file.hpp"
#include "results/report/report.hpp"
#include "storage/findings/findings.hpp"

namespace saunter {
namespace {

constexpr std::int64_t demo_requests = 3000;

// What `auto` does on one kind of network.
struct Showing {
  std::string_view story;
  std::string_view api;
  std::string_view graph;
  std::string_view database;
  std::string_view report;
};

constexpr std::array showings{Showing{"A network like Bluesky, whose register can be surveyed", "bluesky",
                                      "bluesky:200000", "demo-survey", "report-survey.html"},
                              Showing{"A network behind X's API, which has no register and is walked", "twitter",
                                      "social:200000", "demo", "report.html"}};

struct DemoRow {
  std::string_view title;
  std::string_view statistic;
  double truth;
};

std::vector<DemoRow> true_values(const Graph& graph) {
  std::vector<double> followers(graph.size());
  double follows = 0;
  double labelled = 0;
  for (std::size_t i = 0; i < graph.size(); ++i) {
    follows += followers[i] = graph.stated(key_at(i), Direction::followers);
    labelled += graph.attributes.at("label")[i];
  }
  std::ranges::sort(followers);
  const auto size = static_cast<double>(graph.size());
  return {{"Mean followers", "mean_followers", follows / size},
          {"Median followers", "median_followers", followers[(graph.size() - 1) / 2]},
          {"Share verified", "share_verified", labelled / size},
          {"Accounts", "population_size", size}};
}

// Empty if it was stopped.
std::optional<std::vector<NamedEstimate>> demo_crawl(EventLoop& loop, Config config, Method method,
                                                     const std::filesystem::path& database) {
  if (std::filesystem::exists(database)) {
    const auto earlier = read_crawl_record(open_database(database, Access::read));
    if (earlier && !earlier->url.starts_with("http://127.0.0.1:")) {
      throw UsageError(fmt::format("{} is a real crawl; choose another folder with --out", database.string()));
    }
    for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(database.string() + ending);
  }
  config.database = database;
  config.walk.method = method;
  const CrawlStatus last = serve_crawl(loop, [&] { return config; }, std::nullopt);
  exit_status_after(last.state, last.reason);
  if (last.state != CrawlStatus::State::finished) return std::nullopt;
  return read_estimates(open_database(database, Access::read));
}

std::string demo_figure(double value) {
  return value >= 1000 ? count_text(std::llround(value)) : fmt::format("{:.{}f}", value, value < 1 ? 3 : 2);
}

Table demo_table(const Graph& graph, const std::vector<NamedEstimate>& ours, const std::vector<NamedEstimate>& naive) {
  Table table{.head = {"", "Truth", "saunter", "95% interval", "Breadth-first crawl"}};
  for (const DemoRow& row : true_values(graph)) {
    const auto our = find_estimate(ours, row.statistic);
    const auto their = find_estimate(naive, row.statistic);
    if (!our) continue;
    table.rows.push_back({std::string{row.title}, demo_figure(row.truth), demo_figure(our->value),
                          our->low && our->high ? demo_figure(*our->low) + " to " + demo_figure(*our->high) : "",
                          their ? demo_figure(their->value) : ""});
  }
  return table;
}

Config demo_config(const Showing& showing, const Graph& graph, const std::string& url) {
  Config config{.network = {.api = std::string{showing.api}, .url = url, .token = "demo", .requests_per_second = 1e6},
                .random_seed = 1,
                .budget = {.requests = demo_requests}};
  for (std::size_t index = 12'499; index < graph.size(); index += 25'000) {
    while (graph.slots(key_at(index)).empty()) ++index;
    config.seeds.push_back(
        {.text = fmt::format("@u{}{}", graph.id(key_at(index)), showing.api == "bluesky" ? ".test" : "")});
  }
  return config;
}

// False if it was stopped.
bool show(const Showing& showing, EventLoop& loop, const std::filesystem::path& folder) {
  const auto graph = std::make_shared<const Graph>(generate_graph(showing.graph, false).value());
  const auto network = make_simulated_network(showing.api, graph, {{"quota", "off"}});
  const HttpServer server(loop.context(), "127.0.0.1:0",
                          [&](const HttpRequest& request) { return network->serve(request, real_now().wall); });
  log_info(fmt::format("serving the generated network {} at {}", showing.graph, server.url()));
  const Config config = demo_config(showing, *graph, server.url());
  const std::filesystem::path database = folder / fmt::format("{}.db", showing.database);
  const auto ours = demo_crawl(loop, config, Method::automatic, database);
  const auto naive =
      ours ? demo_crawl(loop, config, Method::bfs, folder / fmt::format("{}-bfs.db", showing.database)) : std::nullopt;
  if (!naive) return false;
  write_output(folder / showing.report, html_report(database));
  fmt::print("\n{}. Two crawls of {} requests each:\n\n{}\nThe full report is {}.\n", showing.story,
             count_text(demo_requests), plain_text(demo_table(*graph, *ours, *naive)),
             (folder / showing.report).string());
  return true;
}

int run_demo(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.text("--out", "saunter-demo");
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw UsageError(fmt::format("cannot create {}: {}; choose a folder with --out", folder.string(), error.message()));
  // The only server is our own, on loopback.
  for (const char* name : {"no_proxy", "NO_PROXY"}) ::setenv(name, "*", 1);
  EventLoop loop;
  loop.wake_on(catch_signals());

  if (!std::ranges::all_of(showings, [&](const Showing& showing) { return show(showing, loop, folder); })) return 0;
  fmt::print("\nTo query a sample:\n  sqlite3 {} 'SELECT sum(weight * followers) FROM sample'\n",
             (folder / "demo.db").string());
  return 0;
}

}  // namespace

Command demo_command() {
  return {"demo",
          "Survey one generated network and walk another, on loopback, and compare the estimates with the truth",
          {{"--out", "The folder for its databases and reports (default: saunter-demo)"}},
          run_demo};
}

}  // namespace saunter
