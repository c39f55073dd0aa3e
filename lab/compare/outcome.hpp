#pragma once

#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "lab/compare/metric.hpp"
#include "lab/compare/study.hpp"
#include "lab/compare/truth.hpp"

namespace saunter::comparison {

// One metric at one point, over the runs that have a value there.
struct Spread {
  std::size_t runs = 0;
  double mean = NAN;
  double rms = NAN;
  double deviation = NAN;
  double low = NAN;  // nine runs in ten lie between these
  double high = NAN;
};

struct Standing {
  Contender contender;
  Plan plan;
  std::map<Point, Spread> spreads;

  Spread at_end(Metric metric, std::uint16_t attribute = 0) const;
};

// What a study found. It outlives the graph.
struct Outcome {
  Outcome(Study studied, const Truth& truth);

  // As in the CSV file: "e_r", or "categories_g_attribute".
  std::string name_of(const Point& point) const;

  Study study;
  double population;
  double mean_followers;
  std::vector<std::string> attributes;
  std::vector<Measurement> truths;
  std::vector<Standing> standings;
};

// Gathers one contender's runs, in any order.
class RunPool {
 public:
  void add(std::span<const Measurement> run);
  // A point on a curve is kept only if every run got that far, since those that did are no fair sample of the rest.
  std::map<Point, Spread> spreads();

 private:
  std::map<Point, std::vector<double>> values_;
  std::size_t runs_ = 0;
};

}  // namespace saunter::comparison
