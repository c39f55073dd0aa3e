#include "sampling/walks/trace.hpp"

#include <algorithm>

namespace saunter {

std::size_t Trace::steps_after(std::size_t count) const {
  return survey.empty() ? count - 1 : survey.blocks_within(count).size();
}

std::size_t Trace::rounds_for(std::size_t steps) const {
  if (survey.empty()) return steps + 1;
  return steps == 0 ? 0 : survey.blocks[std::min(steps, survey.blocks.size()) - 1].visits;
}

Trace Trace::first_rounds(std::size_t count) const {
  const auto first = [&](const auto& all) { return std::span{all}.first(std::min(count * walkers, all.size())); };
  const auto later_charts = std::ranges::upper_bound(tours.charts, count, {}, &ChartRecord::round);
  const auto later_accounts = std::ranges::lower_bound(survey.accounts, count, {}, &SurveyRecord::Account::visits);
  return {walkers,
          {first(visits).begin(), first(visits).end()},
          {{tours.charts.begin(), later_charts}, {first(tours.steps).begin(), first(tours.steps).end()}},
          {survey.blocks, {survey.accounts.begin(), later_accounts}},
          check_draws};
}

}  // namespace saunter
