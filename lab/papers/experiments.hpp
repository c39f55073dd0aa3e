#pragma once

#include <string>
#include <vector>

#include "lab/compare/metric.hpp"
#include "lab/compare/study.hpp"

namespace saunter::comparison {

// One of the papers' experiments on one graph.
struct Experiment {
  std::string name;  // for files
  std::string title;
  Study study;
  std::vector<Point> figures;  // curves; one along `end` is plotted against the swept parameter
};

struct TestGraph {
  std::string name;  // for `load_graph`
  bool mutual = true;
  std::vector<Experiment> experiments;
};

// The papers' own synthetic graphs, each with its experiments.
std::vector<TestGraph> synthetic_test_graphs();
// Both papers' experiments on any other graph.
TestGraph real_test_graph(const std::string& name, bool mutual);

}  // namespace saunter::comparison
