#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/errors.hpp"
#include "config/files/text_file.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/commands/lab/runner.hpp"
#include "lab/compare/choices.hpp"
#include "lab/compare/plots.hpp"
#include "lab/compare/tables.hpp"
#include "lab/generators/load_graph.hpp"
#include "lab/papers/experiments.hpp"
#include "results/render/output_file.hpp"

namespace saunter {
namespace comparison {
namespace {

std::string file_stem(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, '-');
  return name;
}

std::vector<TestGraph> test_graphs_from(const Arguments& arguments) {
  std::vector<TestGraph> graphs = synthetic_test_graphs();
  for (const std::string& name : arguments.all("--mutual-graph")) graphs.push_back(real_test_graph(name, true));
  for (const std::string& name : arguments.all("--graph")) graphs.push_back(real_test_graph(name, false));
  const auto runs = arguments.whole("--runs", 1, 100'000);
  std::map<std::string, int> uses;
  for (TestGraph& graph : graphs) {
    // Two graphs of one name must not share their files.
    const int use = ++uses[file_stem(short_graph_name(graph.name))];
    for (Experiment& experiment : graph.experiments) {
      experiment.study.runs = runs.value_or(experiment.study.runs);
      if (use > 1) experiment.study.graph += fmt::format(" ({})", use);
    }
  }
  return graphs;
}

// Prints the experiment's table, and adds it to the page with its plots, which are also written as files.
void publish(const Experiment& experiment, const Outcome& outcome, const std::filesystem::path& folder,
             Document& page) {
  const Heading heading{fmt::format("{}: {}", outcome.study.graph, experiment.title)};
  const std::vector<Block> tables = paper_blocks(outcome);
  fmt::print("{}\n", plain_text(Document{heading.text, tables}));
  page.blocks.emplace_back(heading);
  page.blocks.insert(page.blocks.end(), tables.begin(), tables.end());
  for (const Point& figure : experiment.figures) {
    Plot plot = figure.along == Along::end ? sweep_plot(outcome, figure.metric) : curve_plot(outcome, figure);
    plot.title = outcome.study.graph;
    const std::string svg = plot_svg(plot);
    const auto stem = file_stem(fmt::format("{}-{}-{}", outcome.study.graph, experiment.name, outcome.name_of(figure)));
    write_output(folder / (stem + ".svg"), svg);
    page.blocks.emplace_back(Figure{svg});
  }
}

int run_papers(const Arguments& arguments) {
  const std::vector<TestGraph> tests = test_graphs_from(arguments);
  std::size_t runs = 0;
  std::vector<Graph> graphs;
  for (const TestGraph& test : tests) {
    graphs.push_back(load_graph(test.name, test.mutual));
    for (const Experiment& experiment : test.experiments)
      runs += experiment.study.runs * experiment.study.contenders.size();
  }
  Runner runner{arguments, runs};
  const std::filesystem::path folder = arguments.text("--out");
  if (std::error_code error; std::filesystem::create_directories(folder, error), error) {
    throw UsageError(fmt::format("cannot make the folder {}: {}", shown(folder.string()), error.message()));
  }
  check_writable(folder / "index.html", html_page({}));
  check_writable(folder / "metrics.csv", outcomes_csv({}));

  Document page{"The experiments of both papers", {Paragraph{std::string{how_to_read_plots}}}};
  std::vector<Outcome> outcomes;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const Truth truth{graphs[index], true};
    for (const Experiment& experiment : tests[index].experiments) {
      outcomes.push_back(runner.run(experiment.study, truth));
      publish(experiment, outcomes.back(), folder, page);
    }
  }
  write_output(folder / "metrics.csv", outcomes_csv(outcomes));
  write_output(folder / "index.html", html_page(page));
  fmt::print("The plots are in {}\n", printable((folder / "index.html").string()));
  return 0;
}

}  // namespace
}  // namespace comparison

Command papers_command() {
  return {"papers",
          "Rerun the experiments of the self-loop paper and the USDE paper",
          {{"--out", "The folder for the page, the plots and the CSV file", Option::Kind::required},
           {"--graph", "Also run them on this graph of one-way follows", Option::Kind::repeated},
           {"--mutual-graph", "Also run them on this graph, with each edge as a mutual follow", Option::Kind::repeated},
           {"--runs", "Runs of each method (default: 20 to 300, by experiment)"},
           {"--threads", "Runs at a time (default: one for each core)"}},
          comparison::run_papers};
}

}  // namespace saunter
