#pragma once

#include <string>
#include <vector>

#include "sampling/diagnostics/evidence.hpp"
#include "sampling/weights/estimate.hpp"

namespace saunter {

// What can be said of the crawl as a whole. No single estimate gets a better verdict.
struct Diagnosis {
  Verdict verdict = Verdict::not_converged;
  std::vector<std::string> advice;  // plain sentences: what is wrong, and what to do
  double growth = 0;                // by how much the spending should grow for it to converge; 0 if more would not help
};

// As `Diagnosis::growth`, for a figure that is unsettled in a crawl that has converged.
double growth_to_settle(const Estimate& figure);

Diagnosis diagnose(const Plan& plan, const Evidence& evidence);

}  // namespace saunter
