#include "lab/compare/observer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sampling/graph/assortativity.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/walks/usde/usde.hpp"
#include "sampling/weigh.hpp"
#include "sampling/weights/estimators.hpp"

namespace saunter::comparison {
namespace {

void add_ccdf(const Truth& truth, std::span<const double> cdf, Metric metric, std::vector<Measurement>& measurements) {
  for (const double followers : round_marks(1, truth.follower_values.back())) {
    const auto below = std::ranges::lower_bound(truth.follower_values, followers) - truth.follower_values.begin();
    const double share = cdf.back() - (below == 0 ? 0 : cdf[static_cast<std::size_t>(below) - 1]);
    measurements.push_back({{metric, 0, Along::followers, followers}, share});
  }
}

// On an even grid that spans all but the far tails of the true distribution, with 0 on it.
void add_assortativity_cdf(const Truth& truth, std::span<const double> sorted, std::vector<Measurement>& measurements) {
  if (truth.assortativity.empty()) return;
  const std::size_t tail = truth.assortativity.size() / 20;
  const double low = std::min(truth.assortativity[tail], 0.0);
  const double high = std::max(truth.assortativity[truth.assortativity.size() - 1 - tail], 0.0);
  const double spacing = high > low ? (high - low) / 30 : 0.01;
  for (auto tick = std::lround(low / spacing) - 5; tick <= std::lround(high / spacing) + 5; ++tick) {
    const double at = static_cast<double>(tick) * spacing;
    measurements.push_back({{Metric::assortativity_cdf, 0, Along::assortativity, at}, share_up_to(sorted, at)});
  }
}

// What each account's first visit added to the flow across the cut.
std::vector<double> dummy_flows(const Walk& walk, const Cut& cut) {
  std::vector<double> flows(cut.sides->size());
  const auto* usde = dynamic_cast<const UsdeWalk*>(&walk);
  for (std::size_t index = 0; usde != nullptr && index < flows.size(); ++index) {
    for (const DummyEdge& edge : usde->dummy_edges().edges_made_to(key_at(index))) {
      if (cut.crosses(key_at(index), edge.far)) flows[index_of(edge.far)] += edge.probability;
    }
  }
  return flows;
}

// The largest gap opens at one of the sample's values, or just below it.
double largest_cdf_gap(std::span<const double> sample, std::span<const double> truth) {
  double gap = 0;
  for (const double value : sample) {
    for (const double at : {value, std::nextafter(value, -HUGE_VAL)}) {
      gap = std::max(gap, std::abs(share_up_to(sample, at) - share_up_to(truth, at)));
    }
  }
  return gap;
}

}  // namespace

std::vector<double> round_marks(double first, double last) {
  std::vector<double> marks;
  for (int power = 0; first * std::pow(10, power) <= last; ++power) {
    for (const double leading : {1.0, 1.5, 2.0, 3.0, 5.0, 7.0}) {
      const double mark = leading * first * std::pow(10, power);
      if (mark <= last && mark == std::floor(mark)) marks.push_back(mark);
    }
  }
  return marks;
}

std::vector<Measurement> true_distributions(const Truth& truth) {
  std::vector<Measurement> measurements;
  add_ccdf(truth, truth.follower_cdf, Metric::ccdf_estimated, measurements);
  add_ccdf(truth, truth.follower_cdf, Metric::ccdf_of_accounts, measurements);
  add_assortativity_cdf(truth, truth.assortativity, measurements);
  return measurements;
}

Observer::Observer(const Study& study, const Truth& truth, const Plan& plan, const Walk& walk, const MemoryCrawl& crawl,
                   GraphView& graph)
    : study_(study), truth_(truth), plan_(plan), crawl_(crawl), graph_(graph), meter_(graph) {
  for (const Categories& attribute : truth.categories) categories_found_.emplace_back(attribute.count);
  if (truth.cut) flows_added_ = dummy_flows(walk, *truth.cut);
}

const std::vector<Measurement>& Observer::after(std::size_t rounds) {
  if (rounds == rounds_) return latest_;
  const std::size_t first_new = meter_.visited().size();
  meter_.add(std::span{crawl_.trace.visits}.subspan(rounds_ * plan_.walkers, (rounds - rounds_) * plan_.walkers));
  rounds_ = rounds;
  latest_.clear();
  note_spending();
  note_spread();
  note_discoveries(first_new);
  if (study_.estimates) note_estimates();
  return latest_;
}

void Observer::note_spending() {
  const Spending spent = crawl_.spent(rounds_);
  note(Metric::steps, static_cast<double>(crawl_.trace.steps_after(rounds_)));
  note(Metric::queries, static_cast<double>(spent.queries));
  note(Metric::requests, static_cast<double>(spent.requests));
  note(Metric::records, static_cast<double>(spent.records));
  if (study_.costs.price_per_record.micros > 0) note(Metric::money, spent.money.dollars());
}

void Observer::note_spread() {
  const WalkMetrics walk = meter_.metrics();
  note(Metric::stays, static_cast<double>(walk.stays));
  note(Metric::stay_share, walk.stay_share());
  note(Metric::unique_accounts, static_cast<double>(walk.accounts));
  note(Metric::visits_per_account, walk.visits_per_account());
  note(Metric::degree_of_visits, walk.mean_degree_of_visits / truth_.mean_degree);
  note(Metric::degree_of_accounts, walk.mean_degree_of_accounts / truth_.mean_degree);
  note(Metric::degree_error, walk.mean_degree_of_visits / truth_.mean_degree - 1);
  note(Metric::components, static_cast<double>(*walk.components));
  double distance = 1 - static_cast<double>(walk.accounts) / truth_.population;
  for (const WalkMeter::Visited& row : meter_.visited()) {
    distance += std::abs(row.visits / static_cast<double>(walk.visits) - 1 / truth_.population);
  }
  note(Metric::l1_distance, distance);
}

void Observer::note_discoveries(std::size_t first_new) {
  const auto discovered = meter_.visited().subspan(first_new);
  for (std::size_t attribute = 0; attribute < categories_found_.size(); ++attribute) {
    std::vector<bool>& found = categories_found_[attribute];
    for (const auto& row : discovered) found[truth_.categories[attribute].of_account[index_of(row.account)]] = true;
    latest_.push_back({{Metric::categories, static_cast<std::uint16_t>(attribute)},
                       static_cast<double>(std::count(found.begin(), found.end(), true))});
  }
  if (!truth_.cut || descriptor_of(plan_.method).proposal != WalkDescriptor::Proposal::uniform) return;
  for (const auto& row : discovered) dummy_flow_ += flows_added_[index_of(row.account)];
  note(Metric::conductance, truth_.cut->conductance + dummy_flow_ * truth_.cut->per_flow);
}

void Observer::note_estimates() {
  const Trace& whole = crawl_.trace;
  const Sample sample = rounds_ == whole.rounds() ? weigh(plan_, whole, graph_, Wanted::weights)
                                                  : weigh(plan_, whole.first_rounds(rounds_), graph_, Wanted::weights);
  const WeightedRows& weights = sample.rows;
  MeanEstimator followers{weights.replicates};
  double label_share = 0;
  estimated_cdf_.assign(truth_.follower_values.size(), 0);
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    const AccountKey account = weights.accounts[row];
    followers.add(truth_.followers(account), weights[row]);
    estimated_cdf_[truth_.follower_ranks[index_of(account)]] += weights.weight[row];
    if (truth_.labels != nullptr && (*truth_.labels)[index_of(account)] != 0) label_share += weights.weight[row];
  }
  std::partial_sum(estimated_cdf_.begin(), estimated_cdf_.end(), estimated_cdf_.begin());

  const Estimate mean = followers.result(sample.diagnosis.verdict);
  const bool covered = mean.low && *mean.low <= truth_.mean_followers && truth_.mean_followers <= *mean.high;
  note(Metric::covered, covered ? 1 : 0);
  note(Metric::converged, mean.verdict == Verdict::converged ? 1 : 0);
  note(Metric::approximate, mean.verdict == Verdict::approximate ? 1 : 0);
  note(Metric::covered_if_converged, mean.verdict != Verdict::converged ? NAN : covered ? 1 : 0);
  note(Metric::interval_width, mean.low ? (*mean.high - *mean.low) / truth_.mean_followers : NAN);
  if (weights.accounts.empty()) return;
  note(Metric::followers_error, mean.value / truth_.mean_followers - 1);
  if (truth_.labels != nullptr) note(Metric::label_error, label_share - truth_.label_share);
  double gap = 0;
  for (std::size_t rank = 0; rank < estimated_cdf_.size(); ++rank) {
    gap = std::max(gap, std::abs(estimated_cdf_[rank] - truth_.follower_cdf[rank]));
  }
  note(Metric::cdf_error, gap);
}

void Observer::add_distributions(std::vector<Measurement>& measurements) {
  if (study_.estimates) add_ccdf(truth_, estimated_cdf_, Metric::ccdf_estimated, measurements);
  std::vector<double> cdf(truth_.follower_values.size());
  std::vector<AccountKey> accounts;
  for (const WalkMeter::Visited& row : meter_.visited()) {
    cdf[truth_.follower_ranks[index_of(row.account)]] += 1 / static_cast<double>(meter_.visited().size());
    accounts.push_back(row.account);
  }
  std::partial_sum(cdf.begin(), cdf.end(), cdf.begin());
  add_ccdf(truth_, cdf, Metric::ccdf_of_accounts, measurements);

  if (truth_.assortativity.empty() || study_.subgraph_share == 0) return;
  accounts.resize(
      std::min(accounts.size(), static_cast<std::size_t>(std::ceil(study_.subgraph_share * truth_.population))));
  std::vector<double> local = local_assortativity(accounts, graph_);
  std::ranges::sort(local);
  add_assortativity_cdf(truth_, local, measurements);
  measurements.push_back({{Metric::assortativity_gap}, largest_cdf_gap(local, truth_.assortativity)});
}

}  // namespace saunter::comparison
