#include <fmt/core.h>

#include "base/errors.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/fetch/halt.hpp"
#include "daemon/io/signals.hpp"
#include "daemon/service/checkup.hpp"
#include "daemon/service/service.hpp"

namespace saunter {
namespace {

void passed(std::string_view what, const std::string& finding) { fmt::print("ok  {:<8} {}\n", what, finding); }

int check_config(const Arguments& arguments) {
  const auto pilot = arguments.whole("--pilot", 1, 1'000'000'000);
  EventLoop loop;
  loop.wake_on(catch_signals());
  const Config config = load_config(arguments.text("CONFIG"), arguments.all("--set"));
  CrawlSite site(config, loop, std::nullopt);
  try {
    if (const auto forecast = check_crawl(site, config, pilot, passed)) fmt::print("\n{}", plain_text(*forecast));
  } catch (const Halt& halt) {
    if (halt.state == CrawlStatus::State::finished) throw UsageError(fmt::format("{}; raise it", halt.what()));
    const bool is_fault = halt.state == CrawlStatus::State::failed;
    return exit_status_after(
        halt.state,
        fmt::format("{}{}", halt.what(), is_fault ? "; check network.url, any proxy and the connection" : ""));
  }
  return 0;
}

}  // namespace

Command check_command() {
  return {"check",
          "Test the token, endpoints, seeds and disk with a few requests",
          {{"CONFIG", "The crawl's TOML file", Option::Kind::required},
           {"--set", "Override a setting, as KEY=VALUE", Option::Kind::repeated},
           {"--pilot", "Also walk for this many requests, and forecast time, money, disk and precision"}},
          check_config};
}

}  // namespace saunter
