#pragma once

#include <string>
#include <vector>

#include "results/estimates/estimate.hpp"

namespace saunter {

// Value, interval, effective sample size and verdict, with only the digits that the interval supports.
std::vector<std::string> estimate_cells(const Estimate& estimate, bool as_percent);
std::string percent_text(double share);

std::string estimate_text(const EstimateRequest& request, const EstimateResult& result);
// An object; with groups or several quantiles, an array of them.
std::string estimate_json(const EstimateRequest& request, const EstimateResult& result);

}  // namespace saunter
