#include "results/estimates/refresh.hpp"

#include <fmt/core.h>

#include "daemon/commands/all.hpp"

namespace saunter {
namespace {

int run_refresh(const Arguments& arguments) {
  const Weighing weighing = refresh_findings(arguments.text("DB")).weighing;
  fmt::print("The sample has {} accounts from {} visits: {}.\n", count_text(weighing.accounts),
             count_text(weighing.visits), name_of(weighing.diagnosis.verdict));
  return 0;
}

}  // namespace

Command refresh_command() {
  return {"refresh",
          "Bring sample, replicate_weights and estimates up to date with the walk",
          {{"DB", "The crawl's database", Option::Kind::required}},
          run_refresh};
}

}  // namespace saunter
