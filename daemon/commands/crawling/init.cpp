#include <fmt/format.h>

#include "adapters/adapter.hpp"
#include "base/ascii.hpp"
#include "config/files/text_file.hpp"
#include "daemon/commands/all.hpp"

namespace saunter {
namespace {

void print_config_line(std::string_view setting, std::string_view comment) {
  fmt::print("{:<34} # {}\n", setting, comment);
}

void print_network_section(const NetworkInfo& network) {
  fmt::print("\n[network]\napi = \"{}\"\n", network.api);
  if (network.api == "mock") {
    print_config_line(R"(url = "http://127.0.0.1:8080")", "where `saunter mock --api mock --graph GRAPH` listens");
  } else if (network.default_url.empty()) {
    print_config_line(R"(# url = "https://example.org")", "REQUIRED: the server to crawl");
  }
  if (network.needs_token) {
    print_config_line(R"(token_file = "token")", "holds the token; or remove this line and set SAUNTER_TOKEN");
  } else if (network.api == "bluesky") {
    print_config_line(R"(# login = "you.bsky.social")", "optional, with its app password in token_file");
  } else if (network.api != "mock") {
    print_config_line(R"(# token_file = "token")",
                      network.api == "github" ? "advised: without a token, 60 requests an hour" : "optional");
  }
  print_config_line(R"(# contact = "you@example.edu")", "sent in the user agent, so that operators can reach you");
  if (network.fields.empty()) return;
  fmt::print("# Ids, handles, counts and coarse attributes are stored. Add only what the study needs:\n");
  fmt::print("# fields = [\"{}\"]\n", fmt::join(network.fields, "\", \""));
}

void print_walk_section(const Traits& traits) {
  fmt::print("\n[walk]\n");
  if (traits.costs.register_costs.exists()) {
    return print_config_line(R"(method = "auto")",
                             "a survey of all accounts; \"balanced\" walks along follows instead");
  }
  print_config_line(R"(method = "auto")", "the exact walk with the least error for this API's prices");
  const char* without_seeds = "drawn uniformly if left out";
  if (traits.draws == Draws::seeds_only) without_seeds = "taken from the server's directory if left out";
  if (traits.draws == Draws::on_request) without_seeds = "REQUIRED, 8 or more and far apart";
  print_config_line(R"(# seeds = ["@ann", "@bob"])", fmt::format("ids, handles or links; {}", without_seeds));
  print_config_line(R"(# seeds_file = "seeds.csv")", "or in a file: one on each line, or a spreadsheet's CSV");
}

void print_budget_section(const Traits& traits) {
  fmt::print("\n");
  print_config_line("[budget]", "the first that is reached ends the crawl; raise it later to go on");
  if (const Money price = traits.costs.price_per_record; price > Money{}) {
    print_config_line("money = 10", fmt::format("dollars; each account in a reply costs {}", money_text(price)));
  } else {
    fmt::print("requests = 10_000\n");
  }
  print_config_line(R"(# precision = "5%")", "until mean followers is known this closely");
  print_config_line("# until = 2030-12-31", "also: requests, queries, records, steps");
}

int run_init(const Arguments& arguments) {
  const NetworkInfo& network = network_named(ascii_lower(arguments.text("--api")));
  // A client sends nothing, so these stand-ins serve to learn its prices and how it finds seeds.
  const auto client = network.make(
      {.url = network.default_url.empty() ? "https://example.org" : "", .token = network.needs_token ? "unused" : ""});
  fmt::print(
      "# A crawl of {}. Save this as crawl.toml, then `saunter check crawl.toml` and `saunter run crawl.toml`.\n",
      network.title);
  fmt::print("# Population: {}\n\n",
             client->traits().costs.register_costs.exists() ? network.everyone : network.population);
  print_config_line(R"(database = "crawl.db")", "paths are relative to this file");
  print_network_section(network);
  print_walk_section(client->traits());
  print_budget_section(client->traits());
  return 0;
}

}  // namespace

Command init_command() {
  std::vector<std::string_view> apis;
  for (const NetworkInfo& network : networks()) apis.push_back(network.api);
  return {"init",
          "Print a short, commented config for a network",
          {{"--api", fmt::format("One of {}", fmt::join(apis, ", ")), Option::Kind::required}},
          run_init};
}

}  // namespace saunter
