#include "storage/schema/third_format.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "sampling/graph/neighbourhood.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/walk/checkpoint.hpp"
#include "storage/walk/crawl_record.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

// The balanced walk exactly as 0.2.0 steered it, numbers and all. It defines what the visits of format 2 mean, so it
// shares no rule with today's walk, and must never change.
class SecondFormatWalk {
 public:
  // The checkpoint knows whom each list showed first, and their degrees, even where `forget` has erased the list.
  SecondFormatWalk(const SQLite::Database& db, const Plan& plan)
      : plan_(plan), graph_(open_stored_graph(db, plan.max_degree)) {
    read_checkpoint(db, [&](Archive& archive) {
      std::array<std::byte, 50> review_and_rounds{};
      std::vector<char> exhaustion;
      std::vector<AccountKey> starts;
      std::vector<std::array<std::byte, 24>> walkers;
      std::vector<std::vector<double>> charts;
      std::uint64_t count = 0;
      archive(review_and_rounds, exhaustion, starts, starts, count, last_chart_round_, count, walkers, charts, last_,
              count, count, count, count);
    });
    for (std::uint32_t rank = 0; rank < last_.size(); ++rank) ranks_[last_[rank].account] = rank;
  }

  TourRecord replay(const Trace& trace) && {
    std::vector<Walker> walkers(trace.walkers, {.gates = gates_});
    for (std::uint64_t round = 0; round < trace.rounds() && !record_.is_census(); ++round) {
      for (std::size_t index = 0; index < walkers.size(); ++index)
        record_.steps.push_back(take(walkers[index], trace.at(round, index), round));
      for (std::size_t index = 0; index < walkers.size(); ++index) learn(trace.at(round, index));
      if (is_chart_due(round + 1)) make_chart(round + 1);
    }
    return std::move(record_);
  }

 private:
  static constexpr std::uint32_t unseen = 0xFFFF'FFFF;
  using Gates = std::shared_ptr<const std::vector<double>>;  // of one chart, by rank

  struct Seen {
    AccountKey account;
    std::uint32_t degree, met, finder;
    float novelty;
    bool on_frontier, on_one_list, counted, read;
  };
  struct Walker {
    Gates gates;
    AccountKey account = no_account;
    std::uint64_t chart = 0, tour_began = 0;
    bool turned_away = false;
  };

  std::uint32_t rank_of(AccountKey account) const { return ranks_.contains(account) ? ranks_.at(account) : unseen; }
  double gate(const Gates& gates, AccountKey account) const {
    return rank_of(account) < gates->size() ? (*gates)[rank_of(account)] : 0;
  }

  // A tie as it was before its far end was erased.
  Tie restored(Tie tie) const {
    if (tie.counted || rank_of(tie.account) == unseen) return tie;
    const Seen& last = last_[rank_of(tie.account)];
    return {tie.account, last.degree, tie.slots, tie.open || last.on_frontier || last.read};
  }
  Tie tie_to(AccountKey account, std::ptrdiff_t slots) const {
    const Profile profile = graph_->profile(account).value();
    return restored({account, std::max(profile.degree, 1U), static_cast<std::uint8_t>(slots),
                     profile.state == AccountState::ok, profile.counted});
  }
  std::vector<Tie> ties_of(AccountKey account) const {
    graph_->release();
    std::vector<Tie> ties = read_neighbourhood(*graph_, account).value_or(Neighbourhood{}).ties;
    for (Tie& tie : ties) tie = restored(tie);
    return ties;
  }

  double slot_width(const Gates& gates, const Tie& own, const Tie& tie) const {
    const auto is_charted = [&](const Tie& end) { return rank_of(end.account) < gates->size(); };
    const auto worth = [&](const Tie& end) {
      return is_charted(end) ? 1 : 1 - 0.7 * std::min(1.0 * tie.slots / end.degree, 1.0);
    };
    return !tie.open || (is_charted(own) && is_charted(tie))
               ? 0
               : (1.0 / own.degree + 1.0 / tie.degree) * worth(own) * worth(tie);
  }

  TourStep take(Walker& walker, const Visit& visit, std::uint64_t round) {
    TourStep step;
    const bool jumps = visit.move == Move::jump && !record_.charts.empty();
    if (jumps) {
      const bool stale =
          walker.chart != record_.charts.size() && round > std::max<std::uint64_t>(4 * walker.tour_began, 24);
      step.left_by_gate = !stale && !walker.turned_away && gate(walker.gates, walker.account) > 0;
      step.entered_by_gate = gate(gates_, visit.refused == no_account ? visit.account : visit.refused) > 0;
      walker = {gates_, no_account, record_.charts.size(), round, visit.refused != no_account};
    }
    walker.account = visit.account;
    if (walker.turned_away) return step;
    const Tie own = tie_to(visit.account, 0);
    const auto [width, is_new] = widths_.try_emplace({visit.account, walker.chart}, gate(walker.gates, visit.account));
    for (const Tie& tie : is_new ? ties_of(visit.account) : std::vector<Tie>{})
      width->second += tie.slots * slot_width(walker.gates, own, tie);
    step.width = width->second;
    if (visit.refused == no_account) return step;
    const auto slots =
        std::ranges::count(graph_->neighbours(visit.account).value_or(Neighbours{}).slots, visit.refused);
    step.refused_width = slot_width(walker.gates, own, tie_to(visit.refused, slots));
    return step;
  }

  void admit() {
    const Seen& last = last_[seen_.size()];
    const bool open = last.finder == unseen || tie_to(last.account, 0).open;
    seen_.push_back({last.account, last.degree, 0, last.finder, 0, open});
    frontier_ += open ? 1 : 0;
    changes_.added.push_back(last.account);
    if (!open) changes_.closed.push_back(last.account);
  }

  void leave_frontier(std::uint32_t rank, std::vector<AccountKey>& reason) {
    frontier_ -= std::exchange(seen_[rank].on_frontier, false) ? 1 : 0;
    reason.push_back(seen_[rank].account);
  }

  void learn(const Visit& visit) {
    const std::uint32_t refused = rank_of(visit.refused), own = rank_of(visit.account);
    if (refused < seen_.size() && seen_[refused].on_frontier && !last_[refused].on_frontier && !last_[refused].read)
      leave_frontier(refused, changes_.closed);
    if (own == unseen || !last_[own].read || (own < seen_.size() && seen_[own].read)) return;
    while (seen_.size() <= own) admit();
    leave_frontier(own, changes_.read);
    seen_[own].read = true;
    std::vector<Tie> ties = ties_of(visit.account);
    const bool is_erased = ties.empty();
    const std::size_t first_new = seen_.size();
    while (seen_.size() < last_.size() && last_[seen_.size()].finder == own) {
      admit();
      if (is_erased) ties.push_back(tie_to(seen_.back().account, 1));
    }
    if (is_erased) slots_ += std::max<std::size_t>(seen_[own].degree, ties.size()) - ties.size();
    for (const Tie& tie : ties) {
      slots_ += tie.slots;
      const std::uint32_t rank = rank_of(tie.account);
      if (rank >= seen_.size() || rank == seen_[own].finder) continue;
      Seen& other = seen_[rank];
      const bool is_new = rank >= first_new;
      const float credit = static_cast<float>(is_new ? tie.slots : other.met) / static_cast<float>(other.degree);
      if (std::exchange(other.on_one_list, is_new) || is_new) {
        seen_[other.finder].novelty += is_new ? credit : -credit;
        novelty_ += is_new ? credit : -credit;
      }
      other.met += tie.slots;
    }
  }

  // The last chart is the one that the checkpoint goes on from.
  bool is_chart_due(std::uint64_t round) const {
    if (round >= last_chart_round_) return round == last_chart_round_;
    if (frontier_ == 0 || (changes_.read.empty() && changes_.closed.empty())) return false;
    if (record_.charts.empty()) return round > plan_.scouting_steps || slots_ >= plan_.scouting_slots;
    return 10 * round >= 11 * record_.charts.back().round;
  }

  void make_chart(std::uint64_t round) {
    const double usual = (std::max(novelty_, 0.0) + 0.5) / static_cast<double>(slots_ + 1);
    const bool by_records = plan_.scarce == Scarce::records;
    std::vector<double> gates(seen_.size());
    double all_unmet = 0, appeal = 0;
    for (std::size_t rank = 0; rank < seen_.size(); ++rank) {
      if (!seen_[rank].on_frontier) continue;
      const Seen& finder = seen_[seen_[rank].finder];
      const double promise = (std::max<double>(finder.novelty, 0) / usual + 15) / (finder.degree + 15.0);
      const double unmet = seen_[rank].degree - std::min(seen_[rank].met, seen_[rank].degree);
      appeal += gates[rank] = unmet == 0 ? 0.2 * std::sqrt(promise) : std::sqrt((by_records ? 1 : unmet) * promise);
      all_unmet += unmet;
    }
    changes_.round = round;
    changes_.gates = std::max((by_records ? 0.8 : 1.2) * all_unmet * usual, 0.02 * static_cast<double>(frontier_));
    for (double& width : gates) width *= appeal > 0 ? changes_.gates / appeal : 0;
    gates_ = std::make_shared<const std::vector<double>>(std::move(gates));
    for (auto* accounts : {&changes_.added, &changes_.read, &changes_.closed}) std::ranges::sort(*accounts);
    record_.charts.push_back(std::exchange(changes_, {}));
  }

  Plan plan_;
  std::unique_ptr<GraphView> graph_;
  std::vector<Seen> last_, seen_;  // by rank: as the checkpoint has them, and as far as the replay has come
  boost::unordered_flat_map<AccountKey, std::uint32_t> ranks_;
  boost::unordered_flat_map<std::pair<AccountKey, std::uint64_t>, double> widths_;  // by account and chart
  Gates gates_ = std::make_shared<const std::vector<double>>();
  std::uint64_t last_chart_round_ = 0, frontier_ = 0, slots_ = 0;
  double novelty_ = 0;
  ChartRecord changes_;
  TourRecord record_;
};

}  // namespace

TourRecord tours_of_second_format(const SQLite::Database& db, const Trace& trace) {
  const Plan plan = read_crawl_record(db).value().plan;
  if (name_of(plan.method) != "balanced" || trace.visits.empty()) return {};
  return SecondFormatWalk{db, plan}.replay(trace);
}

void migrate_to_third_format(SQLite::Database& db) {
  const auto record = read_crawl_record(db);
  const TourRecord tours = record ? read_trace(db, record->plan.walkers).tours : TourRecord{};
  db.exec(R"sql(
-- sampling/walks/tour_record.hpp explains both. Sets of accounts are JSON arrays of the gaps between their keys.
CREATE TABLE chart(
  round INTEGER PRIMARY KEY,
  gates REAL NOT NULL,
  added TEXT NOT NULL,
  read TEXT NOT NULL,
  closed TEXT NOT NULL,
  reopened TEXT NOT NULL
);
CREATE TABLE tour_step(
  visit INTEGER PRIMARY KEY,
  left_by_gate INTEGER NOT NULL,
  entered_by_gate INTEGER NOT NULL,
  width REAL NOT NULL,
  refused_width REAL NOT NULL
);

-- sampling/survey/survey_record.hpp explains both. Their rows ascend by rowid.
CREATE TABLE survey_block(first INTEGER NOT NULL, positions INTEGER NOT NULL, register_size INTEGER NOT NULL, visits INTEGER NOT NULL);
CREATE TABLE survey_account(account INTEGER NOT NULL, chance REAL NOT NULL, visits INTEGER NOT NULL);

-- The uniform draws against which the balanced walk's reach is checked.
CREATE TABLE check_draw(number INTEGER PRIMARY KEY, account INTEGER NOT NULL);

-- The crawls whose replies `--reuse` has brought in. The times are null for one that was only checked.
CREATE TABLE earlier_crawl(began_at INTEGER, ended_at INTEGER, requests INTEGER NOT NULL, micros INTEGER NOT NULL);

-- One row: what the method `uniform` has tried.
CREATE TABLE draw_tally(positions INTEGER NOT NULL, tries INTEGER NOT NULL, accounts INTEGER NOT NULL);

-- Part of the cache: the runs of the register's positions that have been asked for. A run can be one position, so it is
-- stored as a mark, like a probe.
CREATE TABLE register_run(
  mark INTEGER PRIMARY KEY,
  positions_read INTEGER NOT NULL,
  members TEXT NOT NULL      -- JSON array of keys
);
)sql");
  append_tours(db, tours, 0);
}

}  // namespace saunter
