#pragma once

#include <string>
#include <vector>

#include "sampling/diagnostics/evidence.hpp"

namespace saunter {

// What can be said of the crawl as a whole. No single estimate gets a better verdict.
struct Diagnosis {
  Verdict verdict = Verdict::not_converged;
  std::vector<std::string> advice;  // plain sentences: what is wrong, and what to do
};

Diagnosis diagnose(const Plan& plan, const Evidence& evidence);

}  // namespace saunter
