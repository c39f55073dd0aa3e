#include "daemon/commands/all.hpp"
#include "daemon/io/signals.hpp"
#include "daemon/service/service.hpp"

namespace saunter {
namespace {

int run_crawl(const Arguments& arguments) {
  EventLoop loop;
  loop.wake_on(catch_signals());
  const auto load = [&] { return load_config(arguments.text("CONFIG"), arguments.all("--set")); };
  const auto reuse = arguments.has("--reuse") ? std::optional{arguments.text("--reuse")} : std::nullopt;
  const CrawlStatus last = serve_crawl(loop, load, reuse);
  return exit_status_after(last.state, last.reason);
}

}  // namespace

Command run_command() {
  return {"run",
          "Crawl until the budget is spent; run it again to resume",
          {{"CONFIG", "The crawl's TOML file", Option::Kind::required},
           {"--set", "Override a setting, as KEY=VALUE", Option::Kind::repeated},
           {"--reuse", "Start a new crawl with this database's cached responses"}},
          run_crawl};
}

}  // namespace saunter
