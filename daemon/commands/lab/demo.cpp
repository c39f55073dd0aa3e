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

constexpr std::string_view demo_graph = "social:200000";
constexpr std::int64_t demo_requests = 3000;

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
std::optional<std::vector<NamedEstimate>> demo_crawl(EventLoop& loop, const std::string& url, Method method,
                                                     const std::filesystem::path& database) {
  if (std::filesystem::exists(database)) {
    const auto earlier = read_crawl_record(open_database(database, Access::read));
    if (earlier && !earlier->url.starts_with("http://127.0.0.1:")) {
      throw UsageError(fmt::format("{} is a real crawl; choose another folder with --out", database.string()));
    }
    for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(database.string() + ending);
  }
  Config config{.database = database,
                .network = {.api = "twitter", .url = url, .token = "demo"},
                .walk = {.method = method},
                .random_seed = 1,
                .budget = {.requests = demo_requests}};
  for (int id = 12'500; id < 200'000; id += 25'000) config.seeds.push_back({.text = std::to_string(id)});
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

  const auto graph = std::make_shared<const Graph>(generate_graph(demo_graph, false).value());
  const auto network = make_simulated_network("twitter", graph, {{"quota", "off"}});
  const HttpServer server(loop.context(), "127.0.0.1:0",
                          [&](const HttpRequest& request) { return network->serve(request, real_now().wall); });
  log_info(fmt::format("serving a generated network of {} accounts in X's format at {}",
                       count_text(static_cast<std::int64_t>(graph->size())), server.url()));
  const auto ours = demo_crawl(loop, server.url(), Method::automatic, folder / "demo.db");
  const auto naive = ours ? demo_crawl(loop, server.url(), Method::bfs, folder / "demo-bfs.db") : std::nullopt;
  if (!naive) return 0;

  const std::filesystem::path page = folder / "report.html";
  write_output(page, html_report(folder / "demo.db"));
  fmt::print("\nTwo crawls of {} requests each:\n\n{}\n", count_text(demo_requests),
             plain_text(demo_table(*graph, *ours, *naive)));
  fmt::print("The full report is {}. To query the sample:\n  sqlite3 {} 'SELECT sum(weight * followers) FROM sample'\n",
             page.string(), (folder / "demo.db").string());
  return 0;
}

}  // namespace

Command demo_command() {
  return {"demo",
          "Crawl a generated network on loopback, and compare the estimates with the truth",
          {{"--out", "The folder for its databases and report (default: saunter-demo)"}},
          run_demo};
}

}  // namespace saunter
