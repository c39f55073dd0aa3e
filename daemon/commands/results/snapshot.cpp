#include <fmt/core.h>

#include "daemon/commands/all.hpp"
#include "results/estimates/refresh.hpp"

namespace saunter {
namespace {

int run_snapshot(const Arguments& arguments) {
  if (write_snapshot(arguments.text("DB"), arguments.text("--out"), arguments.has("--replace"))) return 0;
  fmt::print(
      stderr,
      "The database had lost its log, so the copy lacks the latest replies, costs and erasures. Before its crawl "
      "goes on,\nlower its budget by what the service has billed beyond the table costs.\n");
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
