#include "sampling/weights/tour_log.hpp"

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "sampling/walks/balanced/wheel_cache.hpp"
#include "sampling/weights/visit_weights.hpp"

namespace saunter {
namespace {

SlotCounts slot_counts(const Neighbourhood& list) {
  SlotCounts counts;
  for (const Tie& tie : list.ties) {
    counts.all += tie.slots;
    counts.mutual += tie.slots > 1 ? tie.slots : 0;
  }
  return counts;
}

// The tours that were cut off are the long ones, so short ones would count for too much. Each era's short tours keep
// the share of their weight that its long tours finished.
void discount_short_tours(TourLog& log) {
  constexpr std::uint32_t longest_short = 4;
  struct Era {
    double begun = 0.5;
    double finished = 0.5;
  };
  std::array<Era, 65> eras;
  const auto era_of = [&](const Tour& tour) -> Era& { return eras[std::bit_width(log.charts[tour.chart].round / 3)]; };
  for (const Tour& tour : log.tours) {
    if (tour.visits <= longest_short || tour.emphasis <= 0) continue;
    ++era_of(tour).begun;
    era_of(tour).finished += tour.finished ? 1 : 0;
  }
  for (Tour& tour : log.tours) {
    if (tour.visits <= longest_short) tour.emphasis *= era_of(tour).finished / era_of(tour).begun;
  }
}

// Walks through the trace as the walk did, and notes what each visit is worth.
class TourLogger {
 public:
  TourLogger(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable)
      : trace_(trace),
        graph_(graph),
        variable_(variable),
        first_round_(burn_in_rounds(plan, trace)),
        log_{.itinerary = Itinerary{plan}, .charts = {{.emphasis = 1}}},
        frontiers_(1),
        charted_terms_(1),
        tour_of_(trace.walkers) {}

  TourLog run() && {
    for (std::size_t round = 0; round < trace_.rounds() && !itinerary().atlas().is_complete(); ++round) {
      const auto visits = std::span{trace_.visits}.subspan(round * trace_.walkers, trace_.walkers);
      log_.terms.resize(log_.terms.size() + visits.size());
      for (std::size_t walker = 0; walker < visits.size(); ++walker) note(round, walker, visits[walker]);
      log_.itinerary.record(visits, [&](AccountKey account) -> const Neighbourhood& {
        const Neighbourhood& list = read(account).list;
        const SlotCounts counts = slot_counts(list);
        log_.absorbed = {log_.absorbed.all + counts.all, log_.absorbed.mutual + counts.mutual};
        return list;
      });
      if (itinerary().latest_chart() == log_.charts.size()) summarise_chart();
      cache_.trim(round);
      graph_.release();
    }
    discount_scouting();
    discount_short_tours(log_);
    return std::move(log_);
  }

 private:
  // The slots of each frontier account that no absorbed list had shown, when a chart was drawn.
  struct Frontier {
    std::vector<std::uint32_t> unmet;
    double high_degree = 0;
  };

  // What a visit to one account on one chart is worth, before its share is applied.
  struct Worth {
    double share = 0;
    double credit = 0;
    double credited_value = 0;
    FrontierTotals credit_to_frontier{};
    SlotCounts slots;
  };

  const Itinerary& itinerary() const { return log_.itinerary; }

  WheelCache::Entry& read(AccountKey account) {
    WheelCache::Entry* entry = cache_.find(graph_, account, itinerary().round());
    return entry != nullptr ? *entry : unreadable_;
  }

  void note(std::size_t round, std::size_t walker, const Visit& visit) {
    const std::size_t place = round * trace_.walkers + walker;
    if (visit.refused != no_account) note_dead_end(visit.refused);
    if (round == 0) {
      begin_tour(walker, Itinerary::blank_chart, place, 1);
    } else if (visit.move == Move::jump && itinerary().can_jump()) {
      end_tour(walker);
      const std::uint32_t chart = itinerary().latest_chart();
      // A tour can lack its gate only if `forget` has since erased the list that showed its first account.
      const bool counts =
          round >= first_round_ && has_gate(chart, visit.refused == no_account ? visit.account : visit.refused);
      begin_tour(walker, chart, place, counts ? log_.charts[chart].emphasis : 0);
      if (visit.refused != no_account) return finish(log_.tours.back());
    } else if (visit.refused != no_account) {
      note_refusal(log_.tours[tour_of_[walker]].chart, visit, walker, place);
    }
    note_stop(walker, visit.account, place);
  }

  bool has_gate(std::uint32_t chart, AccountKey account) const {
    return itinerary().chart(chart).gate(itinerary().atlas().place(account)) > 0;
  }

  void begin_tour(std::size_t walker, std::uint32_t chart, std::size_t place, double emphasis) {
    tour_of_[walker] = static_cast<std::uint32_t>(log_.tours.size());
    log_.tours.push_back({.chart = chart, .last_visit = place, .emphasis = emphasis});
  }

  void end_tour(std::size_t walker) {
    Tour& tour = log_.tours[tour_of_[walker]];
    if (!itinerary().must_jump(walker) && has_gate(tour.chart, itinerary().walker(walker).account)) finish(tour);
  }

  void finish(Tour& tour) {
    tour.finished = true;
    const double each = tour.emphasis * log_.charts[tour.chart].per_tour;
    add_term(tour.last_visit, each * charted_terms_[tour.chart].first, each * charted_terms_[tour.chart].second);
  }

  void add_term(std::size_t place, double weight, double weighted_value) {
    log_.terms[place].weight += static_cast<float>(weight);
    log_.terms[place].weighted_value += static_cast<float>(weighted_value);
  }

  void note_dead_end(AccountKey account) {
    if (!tried_.insert(account)) return;
    ++log_.dead_ends;
    const auto list = graph_.neighbours(account);
    if (list && !is_member(list->state)) log_.departed.push_back(account);
  }

  // A tie is tried in proportion to its width, so a refusal stands for its slots over its width.
  void note_refusal(std::uint32_t chart, const Visit& visit, std::size_t walker, std::size_t place) {
    WheelCache::Entry& here = read(visit.account);
    const auto tie = here.list.find(visit.refused);
    if (!tie || !here.list.counted || itinerary().chart(chart).holds(itinerary().atlas().place(visit.account))) return;
    const double width = WheelCache::wheel(here, itinerary(), chart).width(*tie + 1);
    if (width <= 0) return;
    const double slots = here.list.ties[*tie].slots / width;
    log_.stops.push_back({visit.account, tour_of_[walker], 0, static_cast<float>(slots)});
    log_.credited.insert(visit.account);
    const double credit = log_.tours[tour_of_[walker]].emphasis * slots / here.list.degree;
    add_term(place, credit, credit * variable_(visit.account, here.list.degree));
  }

  void note_stop(std::size_t walker, AccountKey account, std::size_t place) {
    Tour& tour = log_.tours[tour_of_[walker]];
    log_.lists += tried_.insert(account) ? 1 : 0;
    const Worth worth = worth_of(account, tour.chart);
    ++tour.visits;
    tour.last_visit = place;
    for (std::size_t kind = 0; kind < 2; ++kind)
      tour.credit_to_frontier[kind] += worth.share * worth.credit_to_frontier[kind];
    tour.slots = {tour.slots.all + worth.share * worth.slots.all, tour.slots.mutual + worth.share * worth.slots.mutual};
    add_term(place, tour.emphasis * worth.share * worth.credit, tour.emphasis * worth.share * worth.credited_value);
    if (worth.share > 0) log_.stops.push_back({account, tour_of_[walker], static_cast<float>(worth.share), 0});
  }

  Worth worth_of(AccountKey account, std::uint32_t chart) {
    constexpr std::size_t long_list = 64;
    if (const auto known = long_lists_.find({account, chart}); known != long_lists_.end()) return known->second;
    WheelCache::Entry& here = read(account);
    const double circumference = WheelCache::wheel(here, itinerary(), chart).circumference();
    if (here.list.is_dead_end() || circumference <= 0) return {};
    Worth worth{.share = 1 / circumference,
                .credit_to_frontier = credit_to_frontier(here.list, chart),
                .slots = slot_counts(here.list)};
    each_credit(here.list, itinerary().atlas(), log_.charts[chart].accounts,
                [&](AccountKey far, std::uint32_t degree, double credit) {
                  log_.credited.insert(far);
                  worth.credit += credit;
                  worth.credited_value += credit * variable_(far, degree);
                });
    if (here.list.ties.size() >= long_list) long_lists_.emplace(std::pair{account, chart}, worth);
    return worth;
  }

  // As each_credit, but for the frontier, whose due is known: each account's is spread over its unmet slots.
  FrontierTotals credit_to_frontier(const Neighbourhood& list, std::uint32_t number) const {
    const Frontier& frontier = frontiers_[number];
    const Chart& chart = itinerary().chart(number);
    const auto unmet_of = [&](AtlasPlace place) { return chart.holds(place) ? frontier.unmet[place] : 0; };
    FrontierTotals credit{};
    double open = 0;
    for (const Tie& tie : list.ties) {
      const AtlasPlace place = itinerary().atlas().place(tie.account);
      if (tie.open && (!chart.holds(place) || chart.gate(place) > 0)) open += tie.slots;
      if (const double unmet = unmet_of(place); unmet > 0)
        credit[tie.degree > frontier.high_degree ? 1 : 0] += tie.slots / unmet;
    }
    if (const double unmet = unmet_of(itinerary().atlas().place(list.account)); unmet > 0) {
      credit[list.degree > frontier.high_degree ? 1 : 0] += 1 - open / unmet;
    }
    return credit;
  }

  void summarise_chart() {
    const auto entries = itinerary().atlas().entries();
    auto charted = charted_terms_.back();
    for (const Atlas::Entry& entry : entries.subspan(log_.charts.back().accounts)) {
      if (!entry.counted) continue;
      log_.credited.insert(entry.account);
      charted = {charted.first + 1, charted.second + variable_(entry.account, entry.degree)};
    }
    charted_terms_.push_back(charted);

    Frontier frontier;
    double accounts = 0;
    double inverse_degrees = 0;
    for (const Atlas::Entry& entry : entries) {
      frontier.unmet.push_back(entry.on_frontier ? entry.unmet() : 0);
      if (frontier.unmet.back() == 0) continue;
      ++accounts;
      inverse_degrees += 1.0 / entry.degree;
    }
    frontier.high_degree = accounts > 0 ? accounts / inverse_degrees : 0;

    ChartSummary summary{.round = itinerary().round(), .accounts = entries.size(), .absorbed = log_.absorbed};
    summary.emphasis = std::sqrt(std::sqrt(static_cast<double>(itinerary().round())));
    if (itinerary().can_jump()) summary.per_tour = 1 / itinerary().chart(itinerary().latest_chart()).all_gates();
    for (std::size_t place = 0; place < entries.size(); ++place) {
      if (frontier.unmet[place] > 0) ++summary.frontier[entries[place].degree > frontier.high_degree ? 1 : 0];
    }
    log_.charts.push_back(summary);
    for (std::uint32_t number = 0; number < frontiers_.size(); ++number) {
      if (itinerary().chart(number).gate_ends.empty()) frontiers_[number] = {};
    }
    frontiers_.push_back(std::move(frontier));
    if (log_.charts.size() == 2) scouted_visits_ = log_.terms.size();
  }

  // Scouting still leans to the seeds, so it counts only while there is little else.
  void discount_scouting() {
    if (scouted_visits_ == 0 || log_.terms.size() < 2 * scouted_visits_) return;
    std::fill_n(log_.terms.begin(), scouted_visits_, Term{});
    for (Tour& tour : std::span{log_.tours}.first(trace_.walkers)) tour.emphasis = 0;
  }

  const Trace& trace_;
  GraphView& graph_;
  const AccountVariable& variable_;
  std::size_t first_round_;
  TourLog log_;
  std::vector<Frontier> frontiers_;
  std::vector<std::pair<double, double>> charted_terms_;  // each chart's count of members, and their summed values
  std::vector<std::uint32_t> tour_of_;
  std::size_t scouted_visits_ = 0;
  RowIndex tried_;
  WheelCache cache_;
  WheelCache::Entry unreadable_;
  boost::unordered_flat_map<std::pair<AccountKey, std::uint32_t>, Worth> long_lists_;
};

}  // namespace

TourLog log_tours(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable) {
  return TourLogger{plan, trace, graph, variable}.run();
}

}  // namespace saunter
