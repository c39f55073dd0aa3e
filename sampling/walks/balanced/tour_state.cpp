#include "sampling/walks/balanced/tour_state.hpp"

#include <algorithm>
#include <bit>
#include <utility>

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
  if (seen_.is_complete() || (latest_chart() != blank_chart && !can_jump())) return true;
  if (latest_chart() == blank_chart) {
    return (round_ > plan_.scouting_steps && seen_.unread_seed(0) == no_account) ||
           seen_.slots() >= plan_.scouting_slots;
  }
  return 100 * round_ >= (100 + touring().chart_gap_percent) * charted_round_;
}

bool TourState::offer(const Plan& plan, std::span<const AccountKey> seeds) {
  offered_seeds_.clear();
  std::ranges::copy_if(seeds, std::back_inserter(offered_seeds_),
                       [&](AccountKey seed) { return seen_.rank(seed) == unseen_rank; });
  if (outgrows(plan, plan_)) offered_plan_ = plan;
  return has_offer();
}

// Returns whether accounts have been reopened.
bool TourState::widen(GraphView& graph) {
  for (const AccountKey seed : std::exchange(offered_seeds_, {})) seen_.add_seed(seed, graph.profile(seed).value());
  const std::uint32_t old_limit = plan_.max_degree;
  const auto offered = std::exchange(offered_plan_, std::nullopt);
  if (offered) plan_.celebrity_slots = offered->celebrity_slots;
  if (offered && offered->max_degree >= parameters::planning::least_limit_growth * old_limit)
    plan_.max_degree = offered->max_degree;
  const bool is_early = round_ >= 8 && round_ <= touring().last_celebrity_round && std::has_single_bit(round_);
  if (offered || is_early || (seen_.is_complete() && seen_.changes() != charted_changes_)) {
    plan_.max_degree =
        seen_.limit_past_celebrities(plan_.max_degree, touring().least_celebrity_share, plan_.celebrity_slots);
  }
  if (plan_.max_degree == old_limit) return false;
  graph.set_max_degree(plan_.max_degree);
  return seen_.reopen(old_limit, graph);
}

std::optional<ChartRecord> TourState::end_round(GraphView& graph) {
  ++round_;
  const bool ends_all_tours = widen(graph) && latest_chart() != blank_chart;
  if (!ends_all_tours && !is_chart_due()) return std::nullopt;
  ChartRecord record = seen_.changes_since(charts_.back());
  record.round = round_;
  record.gates = charts_.emplace_back(seen_.make_chart(plan_.scarce, touring())).all_gates();
  invariant(can_jump() != seen_.is_complete(), "a chart has gates until everything has been read");
  charted_round_ = round_;
  charted_changes_ = seen_.changes();
  if (!can_jump() || ends_all_tours) {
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
