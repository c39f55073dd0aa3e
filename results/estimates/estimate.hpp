#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "storage/findings/findings.hpp"

namespace saunter {

// Each expression is SQL over the columns of `sample`, and over imported labels.
struct EstimateRequest {
  std::string expression;
  std::optional<std::string> by;
  std::optional<std::string> where;
  std::vector<double> quantiles;  // none: the mean
};

// In the order in which SQL sorts them.
using GroupValue = std::variant<std::monostate, double, std::string>;

struct EstimateRow {
  GroupValue group;
  std::optional<double> quantile;
  Estimate estimate;
  std::optional<Estimate> group_share;  // of the population, with `by`
  std::int64_t accounts = 0;            // that have a value
  std::int64_t nulls = 0;               // that were left out
};

struct EstimateResult {
  std::vector<EstimateRow> rows;
  Frame frame = Frame::sample;
  Weighing weighing;
  std::vector<std::string> notes;
};

// Throws UsageError for an expression that is not one, or that gives no number.
EstimateResult estimate_from(const std::filesystem::path& database, const EstimateRequest& request);

// Value, interval, effective sample size and verdict, with only the digits that the interval supports.
std::vector<std::string> estimate_cells(const Estimate& estimate, bool as_percent);
std::string percent_text(double share);

std::string estimate_text(const EstimateRequest& request, const EstimateResult& result);
// An object; with groups or several quantiles, an array of them.
std::string estimate_json(const EstimateRequest& request, const EstimateResult& result);

}  // namespace saunter
