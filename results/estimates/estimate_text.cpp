#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "results/estimates/estimate.hpp"
#include "results/render/document.hpp"

namespace saunter {
namespace {

bool is_whole(double value) { return value == std::floor(value); }

std::string fixed_text(double value, int decimals) {
  if (std::abs(value) >= 1e15) return fmt::format("{:.4g}", value);
  return decimals == 0 ? count_text(std::llround(value)) : fmt::format("{:.{}f}", value, decimals);
}

std::string group_text(const GroupValue& group) {
  if (const auto* number = std::get_if<double>(&group)) return fmt::format("{}", *number);
  const auto* text = std::get_if<std::string>(&group);
  return text != nullptr ? *text : "(null)";
}

nlohmann::ordered_json group_json(const GroupValue& group) {
  if (const auto* number = std::get_if<double>(&group)) {
    if (is_whole(*number) && std::abs(*number) < 0x1p53) return static_cast<std::int64_t>(*number);
    return *number;
  }
  if (const auto* text = std::get_if<std::string>(&group)) return *text;
  return nullptr;
}

void add_estimate_json(nlohmann::ordered_json& object, const Estimate& estimate) {
  object["value"] = estimate.value;
  object["low"] = estimate.low ? nlohmann::ordered_json(*estimate.low) : nullptr;
  object["high"] = estimate.high ? nlohmann::ordered_json(*estimate.high) : nullptr;
  object["ess"] = estimate.ess;
  object["verdict"] = name_of(estimate.verdict);
}

}  // namespace

std::string percent_text(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.001 ? 3 : 1);
}

std::vector<std::string> estimate_cells(const Estimate& estimate, bool as_percent) {
  const std::string verdict{name_of(estimate.verdict)};
  if (!std::isfinite(estimate.value)) return {"none", "none", "", verdict};
  const double unit = as_percent ? 100 : 1;
  const double low = estimate.low.value_or(estimate.value);
  const double high = estimate.high.value_or(estimate.value);
  const double doubt = unit * (high - low > 1e-9 * std::abs(high) ? (high - low) / 2 : std::abs(high) / 100);
  int decimals = doubt > 0 ? static_cast<int>(std::clamp(1 - std::floor(std::log10(3 * doubt)), 0.0, 12.0)) : 0;
  if (is_whole(estimate.value) && is_whole(low) && is_whole(high)) decimals = 0;
  const auto text = [&](double value) {
    return as_percent ? fixed_text(100 * std::clamp(value, 0.0, 1.0), decimals) + "%" : fixed_text(value, decimals);
  };
  return {text(estimate.value), estimate.low ? text(low) + " to " + text(high) : "none",
          estimate.ess > 0 ? fixed_text(estimate.ess, 0) : "", verdict};
}

std::string estimate_text(const EstimateRequest& request, const EstimateResult& result) {
  Table table{.head = {"", "Estimate", "95% interval", "ESS", "Verdict", "Accounts", "Null"}, .align = "lrrrlrr"};
  if (request.by) {
    table.head.insert(table.head.begin(), {*request.by, "Share"});
    table.align.insert(0, "lr");
  }
  for (const EstimateRow& row : result.rows) {
    auto& cells = table.rows.emplace_back();
    if (request.by) cells = {group_text(row.group), percent_text(row.group_share->value)};
    cells.push_back(row.quantile ? fmt::format("quantile {} of {}", *row.quantile, request.expression)
                                 : "mean of " + request.expression);
    for (std::string& cell : estimate_cells(row.estimate, false)) cells.push_back(std::move(cell));
    cells.insert(cells.end(), {count_text(row.accounts), count_text(row.nulls)});
  }
  std::string text = plain_text(table) + "\n";
  for (const std::string& line : result.weighing.diagnosis.advice) text += printable(line) + "\n";
  for (const std::string& line : result.notes) text += line + "\n";
  return text;
}

std::string estimate_json(const EstimateRequest& request, const EstimateResult& result) {
  auto rows = nlohmann::ordered_json::array();
  const std::vector<std::string> advice = result.weighing.diagnosis.advice;
  for (const EstimateRow& row : result.rows) {
    nlohmann::ordered_json& object = rows.emplace_back();
    if (request.by) object["group"] = group_json(row.group);
    if (row.quantile) object["quantile"] = *row.quantile;
    add_estimate_json(object, row.estimate);
    if (row.group_share) add_estimate_json(object["share"], *row.group_share);
    object["accounts"] = row.accounts;
    object["nulls"] = row.nulls;
    object["weighed_at"] = iso_text(result.weighing.weighed_at);
    object["advice"] = row.estimate.verdict == Verdict::converged ? std::vector<std::string>{} : advice;
    object["notes"] = result.notes;
  }
  const bool is_single = !request.by && request.quantiles.size() <= 1;
  return (is_single ? rows.front() : rows).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace saunter
