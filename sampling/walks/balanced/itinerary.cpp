#include "sampling/walks/balanced/itinerary.hpp"

#include <algorithm>

namespace saunter {

Itinerary::Itinerary(const Plan& plan) : plan_(plan), atlas_(plan.atlas_size), charts_(1), walkers_(plan.walkers) {}

bool Itinerary::must_jump(std::size_t index) const {
  // A tour on a chart from when the crawl was a quarter as old wastes most of what is known.
  constexpr std::uint64_t stale_ratio = 4;
  constexpr std::uint64_t least_stale_round = 24;
  const Walker& walker = walkers_[index];
  if (!can_jump()) return false;
  if (walker.chart == blank_chart || walker.turned_away != 0) return true;
  return walker.chart != latest_chart() && round_ > std::max(stale_ratio * walker.tour_began, least_stale_round);
}

void Itinerary::move(Walker& walker, const Visit& visit) const {
  if (visit.move == Move::jump && can_jump()) {
    walker.chart = latest_chart();
    walker.tour_began = round_;
  }
  walker.turned_away = visit.move == Move::jump && visit.refused != no_account ? 1 : 0;
  walker.entry = visit.move == Move::edge ? walker.account : visit.refused;
  walker.account = visit.account;
}

bool Itinerary::is_chart_due() const {
  if (atlas_.changes() == charted_changes_) return false;
  if (atlas_.is_complete()) return true;
  if (latest_chart() == blank_chart) return round_ > plan_.scouting_steps || atlas_.slots() >= plan_.scouting_slots;
  // Drawing a chart takes time in proportion to the atlas, so they come a tenth further apart each time.
  return 10 * round_ >= 11 * charted_round_;
}

void Itinerary::end_round() {
  ++round_;
  if (!is_chart_due()) return;
  charts_.push_back(atlas_.draw_chart(plan_.scarce));
  charted_round_ = round_;
  charted_changes_ = atlas_.changes();
  if (!can_jump()) {
    for (Walker& walker : walkers_) walker.chart = blank_chart;
  }
  for (std::uint32_t number = 0; number < latest_chart(); ++number) {
    if (std::ranges::find(walkers_, number, &Walker::chart) == walkers_.end()) charts_[number] = {};
  }
}

void Itinerary::archive(Archive& archive) {
  std::uint64_t charts = charts_.size();
  archive(round_, charted_round_, charted_changes_, walkers_, charts);
  charts_.resize(charts);
  for (Chart& chart : charts_) archive(chart.gate_ends);
  atlas_.archive(archive);
}

}  // namespace saunter
