#include "lab/papers/experiments.hpp"

#include "lab/compare/choices.hpp"

namespace saunter::comparison {
namespace {

// Both papers count one query for an account with its neighbours, start from uniform seeds, leave nobody out, and
// take the visits as they are.
Study paper_study(Lineup lineup, int walkers, const Budget& budget, std::size_t runs) {
  Study study{.budget = budget, .runs = runs, .estimates = false};
  set_api("mock", study);
  lineup.settings.insert(lineup.settings.end(), {"max_degree=off", "walkers=" + std::to_string(walkers)});
  add_contenders(lineup, study);
  study.curves = lineup.sweep.empty();
  study.subgraph_share = 0;
  return study;
}

std::vector<Point> figures_along(Along along, std::initializer_list<Metric> metrics) {
  std::vector<Point> figures;
  for (const Metric metric : metrics) figures.push_back({metric, 0, along});
  return figures;
}

std::vector<Experiment> self_loop_experiments() {
  const auto costed = {Metric::stay_share, Metric::unique_accounts, Metric::l1_distance, Metric::degree_of_visits};
  return {
      {"steps", "Fewer self-loops, with exact degrees, by steps",
       paper_study({"mhrw,beta-mhrw,reselect-mhrw", {"cost_reduction=false"}}, 1, {.steps = 100'000}, 20),
       figures_along(Along::steps, {Metric::stay_share, Metric::l1_distance, Metric::queries})},
      {"queries", "Fewer self-loops, by queries",
       paper_study({"mhrw,beta-mhrw,beta-mhrw:known_degrees=live,beta-mhrw:cost_reduction=false,reselect-mhrw,"
                    "reselect-mhrw:known_degrees=live"},
                   1, {.queries = 1000}, 300),
       figures_along(Along::queries, costed)},
      {"beta", "A sweep of β, with exact degrees",
       paper_study({"mhrw,beta-mhrw", {"cost_reduction=false"}, "beta=0,0.25,0.5,0.75,1,1.5,2"}, 1, {.steps = 10'000},
                   20),
       figures_along(Along::end, {Metric::stay_share, Metric::l1_distance})},
      {"phi", "A sweep of φ",
       paper_study({"mhrw,beta-mhrw,beta-mhrw:known_degrees=live", {}, "phi=0.02,0.1,0.3,0.6,1"}, 1, {.queries = 1000},
                   100),
       figures_along(Along::end, costed)},
  };
}

Experiment dummy_edge_experiment() {
  Experiment experiment{"usde", "Dummy edges", paper_study({"mhrw,usde,uniform"}, 10, {.steps = 2000}, 20),
                        figures_along(Along::steps, {Metric::degree_of_visits, Metric::degree_of_accounts,
                                                     Metric::visits_per_account, Metric::components})};
  experiment.figures.push_back({Metric::unique_accounts, 0, Along::queries});
  experiment.figures.push_back({Metric::ccdf_of_accounts, 0, Along::followers});
  return experiment;
}

Experiment barbell_experiment() {
  Experiment experiment = dummy_edge_experiment();
  experiment.study.runs = 40;
  experiment.figures.insert(experiment.figures.end(), {{Metric::degree_error, 0, Along::steps},
                                                       {Metric::conductance, 0, Along::steps},
                                                       {Metric::categories, 0, Along::steps},
                                                       {Metric::categories, 1, Along::steps}});
  return experiment;
}

Experiment assortativity_experiment(int percent) {
  Experiment experiment{"assortativity-" + std::to_string(percent),
                        "Local assortativity among the first " + std::to_string(percent) + "% of accounts",
                        paper_study({"mhrw,usde,uniform"}, 10, {.steps = 100 * percent}, 30),
                        {{Metric::assortativity_cdf, 0, Along::assortativity}}};
  experiment.study.subgraph_share = percent / 100.0;
  return experiment;
}

TestGraph test_graph(const std::string& name, bool mutual, std::vector<Experiment> experiments) {
  for (Experiment& experiment : experiments) experiment.study.graph = short_graph_name(name);
  return {name, mutual, std::move(experiments)};
}

}  // namespace

std::vector<TestGraph> synthetic_test_graphs() {
  return {test_graph("ba:10000", true, self_loop_experiments()),
          test_graph("powerlaw:20000", true,
                     {dummy_edge_experiment(), assortativity_experiment(1), assortativity_experiment(20)}),
          test_graph("barbell:20000", true, {barbell_experiment()})};
}

TestGraph real_test_graph(const std::string& name, bool mutual) {
  std::vector<Experiment> experiments = self_loop_experiments();
  experiments.push_back(dummy_edge_experiment());
  return test_graph(name, mutual, std::move(experiments));
}

}  // namespace saunter::comparison
