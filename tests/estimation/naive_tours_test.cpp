// The balanced walk's weights once more, straight from docs/method.md, with sets and maps and no care for speed. It
// takes from the record only what the walk was free to choose: when charts were made, the widths, and the gates used.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "tests/estimation/trial.hpp"

namespace saunter::estimation_tests {
namespace {

using Accounts = std::set<AccountKey>;
using Credit = std::map<AccountKey, double>;

struct NaiveChart {
  std::size_t round = 0;
  double gates = 0;
  Accounts seen, read, frontier;
  Credit unmet;  // of the frontier accounts that have such slots
  double high_degree = 0;
};

struct NaiveTour {
  std::size_t chart = 0;
  double weight = 0;
  double visits = 0;
  bool finished = false;
  Credit to_accounts, to_lists;
  std::array<double, 2> excess{};
};

class NaiveWeighing {
 public:
  explicit NaiveWeighing(Trial& trial) : trace_(trial.trace), graph_(trial.graph) {
    for (const ChartRecord& record : trace_.tours.charts) charts_.push_back(chart_at(record));
    std::vector<std::size_t> tour_of(trace_.walkers);
    for (std::size_t index = 0; index < trace_.visits.size(); ++index) note(index, tour_of[index % trace_.walkers]);
    discount_short_tours();
  }

  // The weights of the accounts or of the lists in one sample: 0 for the whole, or a replicate from 1 to 16.
  Credit weights(std::size_t sample, Credit NaiveTour::* of) const {
    std::vector<double> present;
    present.reserve(tours_.size());
    for (std::size_t part = 0; part < tours_.size(); ++part) {
      present.push_back(sample == 0 ? 1 : part % 16 == sample - 1 ? 0 : part % 16 == sample % 16 ? 0.5 : 1);
    }
    const auto slopes = is_calibrated() ? slopes_of(present) : std::array<double, 2>{};
    Credit total;
    for (std::size_t number = 0; number < tours_.size(); ++number) {
      const NaiveTour& tour = tours_[number];
      const double tilt =
          tour.weight * (slopes[0] * tour.excess[0] + slopes[1] * tour.excess[1]) / std::max(tour.visits, 1.0);
      const double doubt = sample == 0 || tour.finished ? 1 : sample % 2 == 0 ? 1.5 : 0.5;
      for (const auto& [account, credit] : tour.*of)
        total[account] += doubt * present[number] * tour.weight * std::max(1 - tilt, 0.0) * credit;
    }
    return total;
  }

  bool is_calibrated() const {
    return std::ranges::count(tours_, true, &NaiveTour::finished) >= 30 && 100 * refused_.size() <= visited_.size();
  }
  std::span<const AccountKey> slots(AccountKey account) const { return graph_.neighbours(account)->slots; }

 private:
  double degree(AccountKey account) const { return std::max(graph_.profile(account)->degree, 1U); }
  bool is_open(AccountKey account) const { return graph_.profile(account)->state == AccountState::ok; }

  NaiveChart chart_at(const ChartRecord& record) const {
    NaiveChart chart{record.round, record.gates};
    Accounts refused;
    Credit met;
    for (const Visit& visit : std::span{trace_.visits}.first(record.round * trace_.walkers)) {
      refused.insert(visit.refused);
      if (!chart.read.insert(visit.account).second) continue;
      chart.seen.insert(visit.account);
      for (const AccountKey far : slots(visit.account)) chart.seen.insert(far), ++met[far];
    }
    double inverse_degrees = 0;
    for (const AccountKey account : chart.seen) {
      if (chart.read.contains(account) || refused.contains(account) || !is_open(account)) continue;
      chart.frontier.insert(account);
      if (degree(account) <= met[account]) continue;
      chart.unmet[account] = degree(account) - met[account];
      inverse_degrees += 1 / degree(account);
    }
    chart.high_degree = static_cast<double>(chart.unmet.size()) / inverse_degrees;
    return chart;
  }

  void note(std::size_t index, std::size_t& number) {
    const Visit& visit = trace_.visits[index];
    const TourStep& step = trace_.tours.steps[index];
    const std::size_t round = index / trace_.walkers;
    if (visit.refused != no_account) refused_.insert(visit.refused);
    if (step.left_by_gate) finish(tours_[number]);
    if (round == 0 || visit.move == Move::jump) {
      const std::size_t chart =
          std::ranges::count_if(charts_, [&](const NaiveChart& made) { return made.round <= round; }) - 1;
      number = tours_.size();
      tours_.push_back({chart, std::pow(charts_[chart].round, 0.25)});  // which drops scouting, as a long crawl does
    }
    NaiveTour& tour = tours_[number];
    if (visit.move == Move::jump && visit.refused != no_account) return finish(tour);
    visited_.insert(visit.account);
    ++tour.visits;
    tour.to_lists[visit.account] += 1 / step.width;
    const NaiveChart& chart = charts_[tour.chart];
    double open = 0;
    double open_to_tours = 0;
    for (const AccountKey far : slots(visit.account)) {
      if (!chart.seen.contains(far)) tour.to_accounts[far] += 1 / (step.width * degree(far));
      if (chart.unmet.contains(far)) excess_of(tour, far) += 1 / (step.width * chart.unmet.at(far));
      open += is_open(far) ? 1 : 0;
      open_to_tours += is_open(far) && (!chart.seen.contains(far) || chart.frontier.contains(far)) ? 1 : 0;
    }
    if (chart.unmet.contains(visit.account))
      excess_of(tour, visit.account) += (1 - open_to_tours / chart.unmet.at(visit.account)) / step.width;
    if (chart.seen.contains(visit.account)) return;
    tour.to_accounts[visit.account] += (1 - open / degree(visit.account)) / step.width;
    if (visit.refused != no_account)
      tour.to_accounts[visit.account] += 1 / (step.refused_width * degree(visit.account));
  }

  double& excess_of(NaiveTour& tour, AccountKey account) const {
    return tour.excess[degree(account) > charts_[tour.chart].high_degree ? 1 : 0];
  }

  void finish(NaiveTour& tour) const {
    const NaiveChart& chart = charts_[tour.chart];
    tour.finished = true;
    for (const AccountKey account : chart.seen) tour.to_accounts[account] += 1 / chart.gates;
    for (const AccountKey account : chart.read) tour.to_lists[account] += 1 / chart.gates;
    for (const auto& [account, unmet] : chart.unmet) excess_of(tour, account) -= 1 / chart.gates;
  }

  void discount_short_tours() {
    std::erase_if(tours_, [](const NaiveTour& tour) { return tour.weight == 0; });
    const auto era = [&](const NaiveTour& tour) { return std::bit_width(charts_[tour.chart].round / 3); };
    for (NaiveTour& tour : tours_) {
      double begun = 0.5;
      double finished = 0.5;
      for (const NaiveTour& other : tours_) {
        if (other.visits > 4 && era(other) == era(tour)) ++begun, finished += other.finished ? 1 : 0;
      }
      if (tour.visits <= 4) tour.weight *= finished / begun;
    }
  }

  std::array<double, 2> slopes_of(std::span<const double> present) const {
    double low = 0, high = 0, low_low = 0, low_high = 0, high_high = 0;
    for (std::size_t number = 0; number < tours_.size(); ++number) {
      const NaiveTour& tour = tours_[number];
      const double x = tour.weight * tour.excess[0], y = tour.weight * tour.excess[1];
      const double scale = present[number] / std::max(tour.visits, 1.0);
      low += present[number] * x, high += present[number] * y;
      low_low += scale * x * x, low_high += scale * x * y, high_high += scale * y * y;
    }
    const double ridge = 1e-6 * (low_low + high_high);
    const double second =
        (high - low * low_high / (low_low + ridge)) / (high_high + ridge - low_high * low_high / (low_low + ridge));
    return {(low - low_high * second) / (low_low + ridge), second};
  }

  const Trace& trace_;
  GraphView& graph_;
  std::vector<NaiveChart> charts_{1};
  std::vector<NaiveTour> tours_;
  Accounts visited_, refused_;
};

void expect_same_weights(Trial& trial, const NaiveWeighing& naive) {
  const WeightedRows& rows = trial.sample.rows;
  ASSERT_EQ(rows.replicates, 16U);
  for (std::size_t sample = 0; sample <= rows.replicates; sample += 4) {
    Credit expected = naive.weights(sample, &NaiveTour::to_accounts);
    if (sample == 0) {
      std::erase_if(expected,
                    [&](const auto& row) { return row.second <= 1e-12 || !trial.graph.profile(row.first)->counted; });
      ASSERT_EQ(expected.size(), rows.size());
    }
    double total = 0;
    for (const AccountKey account : rows.accounts) total += std::max(expected[account], 0.0);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double weight = sample == 0 ? rows[row].whole : rows[row].replicates[sample - 1];
      ASSERT_NEAR(weight, std::max(expected[rows.accounts[row]], 0.0) / total, 1e-8) << "sample " << sample;
    }
  }
  double returned = 0;
  double slots = 0;
  for (const auto& [account, weight] : naive.weights(0, &NaiveTour::to_lists)) {
    for (const AccountKey far : naive.slots(account)) {
      returned += std::ranges::count(naive.slots(account), far) == 2 ? weight : 0;
      slots += weight;
    }
  }
  EXPECT_NEAR(trial.sample.reciprocity->value, returned / slots, 1e-7);
}

TEST(TourWeights, AgreeWithANaiveImplementationAsChartsChange) {
  const KnownNetwork network{"social:1500,degree=8,untidy=0.15"};
  const Budget budget{.steps = 50};
  // Where profiles hide who is private, walkers are refused, and calibration is off.
  for (const bool profiles_show_privacy : {true, false}) {
    Trial trial{network, planned(Method::balanced, budget, 1), network.popular_seeds(), budget, profiles_show_privacy};
    ASSERT_GT(trial.trace.tours.charts.size(), 10U);
    const NaiveWeighing naive{trial};
    ASSERT_EQ(naive.is_calibrated(), profiles_show_privacy);
    expect_same_weights(trial, naive);
  }
}

}  // namespace
}  // namespace saunter::estimation_tests
