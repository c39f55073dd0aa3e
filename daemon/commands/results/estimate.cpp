#include "results/estimates/estimate.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "daemon/commands/all.hpp"
#include "results/render/document.hpp"

namespace saunter {
namespace {

int run_estimate(const Arguments& arguments) {
  EstimateRequest request{.expression = arguments.text("EXPR")};
  if (arguments.has("--by")) request.by = arguments.text("--by");
  if (arguments.has("--where")) request.where = arguments.text("--where");
  for (const std::string& text : arguments.all("--quantile")) {
    const auto quantile = parse_number(text);
    if (!quantile || *quantile <= 0 || *quantile >= 1) {
      throw UsageError(
          fmt::format("--quantile takes a share between 0 and 1, such as 0.5, found \"{}\"", printable(text)));
    }
    request.quantiles.push_back(*quantile);
  }
  const EstimateResult result = estimate_from(arguments.text("DB"), request);
  fmt::print("{}", arguments.has("--json") ? estimate_json(request, result) : estimate_text(request, result));
  return 0;
}

}  // namespace

Command estimate_command() {
  return {"estimate",
          "Estimate a mean, share or quantile of the population, with its 95% interval",
          {{"DB", "The crawl's database", Option::Kind::required},
           {"EXPR", "An SQL expression over sample's columns, such as followers or \"posts > 100\"",
            Option::Kind::required},
           {"--by", "A column or expression: one estimate for each of its values"},
           {"--where", "A condition: estimate for that part of the population"},
           {"--quantile", "A quantile in place of the mean: 0.5 is the median", Option::Kind::repeated},
           {"--json", "Print JSON", Option::Kind::flag}},
          run_estimate};
}

}  // namespace saunter
