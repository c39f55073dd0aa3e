#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "config/files/text_file.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/commands/lab/runner.hpp"
#include "lab/compare/choices.hpp"
#include "lab/compare/plots.hpp"
#include "lab/compare/tables.hpp"
#include "lab/generators/load_graph.hpp"
#include "results/render/output_file.hpp"

namespace saunter {
namespace comparison {
namespace {

Budget budget_from(const Arguments& arguments, const Study& study) {
  const auto limit = [&](const std::string& name) -> std::optional<std::int64_t> {
    return arguments.whole(name, 1, 1'000'000'000);
  };
  Budget budget{.requests = limit("--requests"),
                .queries = limit("--queries"),
                .records = limit("--records"),
                .steps = limit("--steps")};
  if (const auto dollars = arguments.number("--money")) {
    if (*dollars < 0.01 || *dollars > 1e7) throw UsageError("--money takes dollars, from 0.01 to 10000000");
    if (study.costs.price_per_record.micros == 0) {
      throw UsageError(fmt::format("the {} API charges no money; use --requests, or --api twitter", study.api));
    }
    budget.money = Money::from_dollars(*dollars);
  }
  if (!budget.steps && !budget.queries && !budget.requests && !budget.records && !budget.money) budget.requests = 2000;
  return budget;
}

Seeds seeds_from(const std::string& word) {
  const auto* found = std::ranges::find(seeds_names, word);
  if (found == seeds_names.end()) {
    throw UsageError(fmt::format("--seeds takes uniform, listed or popular, found {}", shown(word)));
  }
  return static_cast<Seeds>(found - seeds_names.begin());
}

Study study_from(const Arguments& arguments) {
  Study study{.graph = short_graph_name(arguments.text("--graph"))};
  set_api(arguments.text("--api", "twitter"), study);
  study.budget = budget_from(arguments, study);
  Lineup lineup{arguments.text("--methods", "auto,mhrw,beta-mhrw,usde,nbrw,bfs"), arguments.all("--set"),
                arguments.text("--sweep")};
  if (const auto walkers = arguments.whole("--walkers", 1, 1024)) {
    lineup.settings.push_back(fmt::format("walkers={}", *walkers));
  }
  add_contenders(lineup, study);
  study.runs = arguments.whole("--runs", 1, 100'000).value_or(study.runs);
  study.random_seed = arguments.whole("--random-seed").value_or(study.random_seed);
  study.seeds = seeds_from(arguments.text("--seeds", "uniform"));
  study.seed_count = arguments.whole("--seed-count", 1, 1024);
  if (study.seed_count && study.seeds == Seeds::uniform)
    throw UsageError("--seed-count needs --seeds listed or popular");
  study.curves = (arguments.has("--csv") || arguments.has("--html")) && !arguments.has("--no-curves");
  study.estimates = !arguments.has("--no-estimates");
  return study;
}

int run_compare(const Arguments& arguments) {
  const Study study = study_from(arguments);
  if (arguments.has("--csv")) check_writable(arguments.text("--csv"), outcomes_csv({}));
  if (arguments.has("--html")) check_writable(arguments.text("--html"), html_page({}));
  Runner runner{arguments, study.runs * study.contenders.size()};
  const Graph graph = load_graph(arguments.text("--graph"), arguments.has("--mutual"));
  const Outcome outcome = runner.run(study, Truth{graph, study.curves});
  const bool output_is_taken = arguments.text("--csv") == "-" || arguments.text("--html") == "-";
  if (!output_is_taken) fmt::print("{}", plain_text(Document{"Sampling methods compared", summary_blocks(outcome)}));
  if (arguments.has("--csv")) write_output(arguments.text("--csv"), outcomes_csv({&outcome, 1}));
  if (arguments.has("--html")) write_output(arguments.text("--html"), html_page(comparison_page(outcome)));
  return 0;
}

}  // namespace
}  // namespace comparison

Command compare_command() {
  return {
      "compare",
      "Run methods many times on a known graph, and show what each buys",
      {{"--graph", "A folder with edges.csv, an edge list, or a generator such as social:100000",
        Option::Kind::required},
       {"--mutual", "Take each edge as a follow in both directions", Option::Kind::flag},
       {"--api", "Whose pages, batches and prices apply (default: twitter)"},
       {"--methods", "A list such as mhrw,beta-mhrw:beta=1 (default: auto,mhrw,beta-mhrw,usde,nbrw,bfs)"},
       {"--requests", "The budget of each run (default: 2000 requests); the first limit reached ends it"},
       {"--queries", "A budget in queries"},
       {"--records", "A budget in records"},
       {"--money", "A budget in dollars"},
       {"--steps", "A budget in steps of each walker"},
       {"--runs", "Runs of each method (default: 100)"},
       {"--walkers", "Walkers in each run (default: as in a crawl)"},
       {"--seeds", "uniform, listed (uniform, but given as seeds) or popular (default: uniform)"},
       {"--seed-count", "How many listed or popular seeds (default: one for each walker)"},
       {"--set", "KEY=VALUE of [walk] for every method, such as max_degree=off", Option::Kind::repeated},
       {"--sweep", "Try each value of one key, such as beta=0,0.5,1"},
       {"--random-seed", "Another number gives other runs (default: 1)"},
       {"--threads", "Runs at a time (default: one for each core)"},
       {"--csv", "Write every metric against steps and against spending to this file"},
       {"--html", "Write one self-contained page of plots to this file"},
       {"--no-curves", "Measure only the end of each run, which is faster", Option::Kind::flag},
       {"--no-estimates", "Measure only the visits, without weights or errors, which is faster", Option::Kind::flag}},
      comparison::run_compare};
}

}  // namespace saunter
