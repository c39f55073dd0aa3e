#include "results/estimates/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/errors.hpp"
#include "results/estimates/expression.hpp"
#include "results/render/budget_text.hpp"
#include "results/render/document.hpp"
#include "sampling/weights/estimators.hpp"

namespace saunter {
namespace {

constexpr std::size_t most_groups = 5000;

struct GroupTally {
  GroupTally(std::size_t index, std::size_t replicates)
      : number(static_cast<double>(index)), mean(replicates), distribution(replicates) {}

  double number;
  MeanEstimator mean;
  QuantileEstimator distribution;
  std::int64_t accounts = 0;
  std::int64_t nulls = 0;
};

// A whole number that a double would round, such as an id, stays text.
GroupValue group_value(const Sql& row, int column) {
  const SqlValue value = row.value(column);
  if (std::holds_alternative<std::monostate>(value)) return {};
  const bool is_exact = std::holds_alternative<std::int64_t>(value) && std::abs(row.real(column)) < 0x1p53;
  if (is_exact || std::holds_alternative<double>(value)) return row.real(column);
  return row.get<std::string>(column);
}

[[noreturn]] void refuse_text(const EstimateRequest& request, std::string_view text) {
  std::string fix = fmt::format(
      "For a share, compare it, as in \"{0} = 'x'\"; for the share of each value, estimate 1 "
      "with --by \"{0}\"",
      request.expression);
  if (parse_number(text)) fix = fmt::format("For a number, write \"CAST({} AS REAL)\"", request.expression);
  if (parse_iso_time(text)) fix = fmt::format("For a year, write \"0 + strftime('%Y', {})\"", request.expression);
  throw UsageError(printable(fmt::format("{} gives text, which has no mean. {}", request.expression, fix)));
}

class ExpressionTally {
 public:
  ExpressionTally(const EstimateRequest& request, std::size_t replicates)
      : request_(request),
        replicates_(replicates),
        group_shares_(replicates),
        is_share_(!parse_number(request.expression)) {}

  // The row holds the value, and then the group.
  void add(const Sql& row, const RowWeight& weight) {
    GroupTally& group = group_of(request_.by ? group_value(row, 1) : GroupValue{});
    if (request_.by) group_shares_.add(group.number, weight);
    const SqlValue value = row.value(0);
    if (std::holds_alternative<std::monostate>(value)) {
      ++group.nulls;
      return;
    }
    if (const auto* text = std::get_if<std::string_view>(&value)) refuse_text(request_, *text);
    const double number = row.real(0);
    if (!std::isfinite(number)) throw UsageError(printable(request_.expression) + " is infinite for some accounts");
    is_share_ = is_share_ && (number == 0 || number == 1);
    ++group.accounts;
    if (request_.quantiles.empty()) {
      group.mean.add(number, weight);
    } else {
      group.distribution.add(number, weight);
    }
  }

  std::vector<EstimateRow> results(CrawlQuality crawl) const {
    std::vector<EstimateRow> rows;
    for (const auto& [value, group] : groups_) {
      EstimateRow row{.group = value, .accounts = group.accounts, .nulls = group.nulls};
      if (request_.by) row.group_share = group_shares_.share_between(group.number, group.number + 1, crawl);
      row.estimate = is_share_ ? group.mean.share(crawl) : group.mean.result(crawl);
      if (request_.quantiles.empty()) rows.push_back(row);
      for (const double quantile : request_.quantiles) {
        row.quantile = quantile;
        row.estimate = group.distribution.result(quantile, crawl);
        rows.push_back(row);
      }
    }
    return rows;
  }

 private:
  GroupTally& group_of(GroupValue value) {
    GroupTally& group = groups_.try_emplace(std::move(value), groups_.size(), replicates_).first->second;
    if (groups_.size() <= most_groups) return group;
    throw UsageError(
        fmt::format("--by {} gives more than {} groups; use a coarser expression, such as \"followers >= 100\"",
                    printable(*request_.by), count_text(most_groups)));
  }

  const EstimateRequest& request_;
  std::size_t replicates_;
  std::map<GroupValue, GroupTally> groups_;
  QuantileEstimator group_shares_;
  bool is_share_;  // every value is 1 or 0, and the expression is not a bare number
};

// For figures that are unsettled although the crawl has converged.
void advise_on_figures(const CrawlReader& crawl, EstimateResult& result) {
  Diagnosis& diagnosis = result.weighing.diagnosis;
  const auto is_settled = [](const EstimateRow& row) { return row.estimate.verdict == Verdict::converged; };
  if (diagnosis.verdict != Verdict::converged) return;
  if (!result.weighing.is_census) diagnosis.advice.clear();  // it is about other figures
  if (std::ranges::all_of(result.rows, is_settled)) return;
  const FrameDescriptor& frame = descriptor_of(result.frame);
  diagnosis.advice.push_back(
      fmt::format("The crawl has converged, but an estimate marked otherwise rests on too few accounts, or on too few "
                  "clusters of them: {}.",
                  frame.how_to_grow));
  double growth = 0;
  for (const EstimateRow& row : result.rows) growth = std::max(growth, growth_to_settle(row.estimate));
  if (growth > 0 && !frame.is_follow_up()) diagnosis.advice.push_back(advice_on_budget(crawl, growth));
}

Frame frame_of_request(const CrawlReader& crawl, const EstimateRequest& request) {
  Frame frame = frame_of_expression(crawl, request.expression, ExpressionUse::value);
  if (request.by) frame = std::max(frame, frame_of_expression(crawl, *request.by, ExpressionUse::group));
  if (request.where) frame = std::max(frame, frame_of_expression(crawl, *request.where, ExpressionUse::condition));
  return frame;
}

}  // namespace

EstimateResult estimate_from(const std::filesystem::path& database, const EstimateRequest& request) {
  const CrawlReader crawl{database};
  EstimateResult result{.frame = frame_of_request(crawl, request)};
  result.weighing = require_weighing(crawl.db, result.frame);

  FrameRows rows{crawl, result.frame,
                 enclosed_expression(request.expression) + ", " + enclosed_expression(request.by.value_or("NULL")),
                 enclosed_expression(request.where.value_or("1"))};
  ExpressionTally tally{request, rows.weight().replicates.size()};
  try {
    while (rows.next()) tally.add(rows.row(), rows.weight());
  } catch (const SQLite::Exception& error) {
    // An overflow or malformed JSON, say.
    if (error.getErrorCode() != SQLITE_ERROR) throw;
    throw UsageError(printable(fmt::format("the expression fails for some accounts: {}", error.what())));
  }
  result.rows = tally.results({result.weighing.diagnosis.verdict, result.weighing.is_census});
  if (result.rows.empty()) throw UsageError("no account of the sample meets --where");
  if (std::ranges::all_of(result.rows, [](const EstimateRow& row) { return row.accounts == 0; })) {
    throw UsageError(printable(request.expression) + " is null for every account; this network may not state it");
  }

  if (const auto note = descriptor_of(result.frame).note; !note.empty()) result.notes.emplace_back(note);
  advise_on_figures(crawl, result);
  result.notes.push_back(age_of_weights(crawl.db, result.weighing, result.frame));
  return result;
}

}  // namespace saunter
