#include <fmt/core.h>

#include "daemon/commands/all.hpp"
#include "daemon/io/real_clock.hpp"
#include "daemon/service/status_views.hpp"

namespace saunter {
namespace {

int show_status(const Arguments& arguments) {
  const Sighting sighting = sight_crawl(arguments.text("DB"), real_now().wall);
  fmt::print("{}", arguments.has("--json") ? status_json(sighting) : status_text(sighting));
  return exit_status_of(sighting);
}

}  // namespace

Command status_command() {
  return {"status",
          "Show a crawl's state, progress and spending; exits 1 or 3 if somebody must look",
          {{"DB", "The crawl's database", Option::Kind::required}, {"--json", "Print JSON", Option::Kind::flag}},
          show_status};
}

}  // namespace saunter
