#include "sampling/walks/balanced/tour_state.hpp"

#include <algorithm>

#include "base/invariant.hpp"

namespace saunter {

TourState::TourState(const Plan& plan) : plan_(plan), seen_(plan.most_seen), charts_(1), walkers_(plan.walkers) {}

bool TourState::must_jump(std::size_t index) const {
  const Walker& walker = walkers_[index];
  if (!can_jump()) return false;
  if (walker.chart == blank_chart || walker.turned_away != 0) return true;
  return walker.chart != latest_chart() &&
         round_ > std::max(touring().stale_tour_ratio * walker.tour_began, touring().least_stale_round);
}

void TourState::move(Walker& walker, const Visit& visit) const {
  if (visit.move == Move::jump && can_jump()) {
    walker.chart = latest_chart();
    walker.tour_began = round_;
  }
  walker.turned_away = visit.move == Move::jump && visit.refused != no_account ? 1 : 0;
  walker.entry = visit.move == Move::edge ? walker.account : visit.refused;
  walker.account = visit.account;
}

bool TourState::is_chart_due() const {
  if (seen_.changes() == charted_changes_) return false;
  if (seen_.is_complete()) return true;
  if (latest_chart() == blank_chart) return round_ > plan_.scouting_steps || seen_.slots() >= plan_.scouting_slots;
  return 100 * round_ >= (100 + touring().chart_gap_percent) * charted_round_;
}

std::optional<ChartRecord> TourState::end_round() {
  ++round_;
  if (!is_chart_due()) return std::nullopt;
  ChartRecord record = seen_.changes_since(charts_.back());
  record.round = round_;
  record.gates = charts_.emplace_back(seen_.make_chart(plan_.scarce, touring())).all_gates();
  invariant(can_jump() != seen_.is_complete(), "a chart has gates until everything has been read");
  charted_round_ = round_;
  charted_changes_ = seen_.changes();
  if (!can_jump()) {
    for (Walker& walker : walkers_) walker.chart = blank_chart;
  }
  for (std::uint32_t number = 0; number < latest_chart(); ++number) {
    if (std::ranges::find(walkers_, number, &Walker::chart) == walkers_.end()) charts_[number] = {};
  }
  return record;
}

void TourState::archive(Archive& archive) {
  std::uint64_t charts = charts_.size();
  archive(round_, charted_round_, charted_changes_, walkers_, charts);
  charts_.resize(charts);
  for (Chart& chart : charts_) archive(chart.gate_ends);
  seen_.archive(archive);
}

}  // namespace saunter
