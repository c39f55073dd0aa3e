#include "daemon/commands/all.hpp"
#include "results/estimates/refresh.hpp"

namespace saunter {
namespace {

int run_snapshot(const Arguments& arguments) {
  write_snapshot(arguments.text("DB"), arguments.text("--out"), arguments.has("--replace"));
  return 0;
}

}  // namespace

Command snapshot_command() {
  return {"snapshot",
          "Copy a database consistently, even while its crawl runs",
          {{"DB", "The crawl's database", Option::Kind::required},
           {"--out", "The file to write", Option::Kind::required},
           {"--replace", "Overwrite an earlier snapshot of this crawl", Option::Kind::flag}},
          run_snapshot};
}

}  // namespace saunter
