#include "sampling/weights/visit_weights.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <numeric>

#include "sampling/walks/methods.hpp"
#include "sampling/weights/estimators.hpp"
#include "sampling/weights/jackknife.hpp"

namespace saunter {
namespace {

double weight_of_a_visit(const WalkDescriptor& walk, AccountKey account, const Profile& profile, GraphView& graph) {
  if (!profile.counted) return 0;
  if (walk.weighting == WalkDescriptor::Weighting::equal) return 1;
  const std::size_t slots = graph.neighbours(account).value_or(Neighbours{}).slots.size();
  graph.release();
  return slots > 0 ? 1 / static_cast<double>(slots) : 0;
}

// Walkers are independent, so each is a part. Too few are cut into spells, which are nearly independent once
// the walk has converged.
std::size_t spells_per_walker(const Trace& trace) {
  using namespace parameters::weighing;
  return trace.walkers >= least_walkers_as_parts ? 1 : (spell_parts + trace.walkers - 1) / trace.walkers;
}

// Gives the row of each visit. Each part's own count of visits is left where the replicate that omits it will be.
LargeVector<std::uint32_t> count_visits(const Trace& trace, std::size_t first, const RowIndex& rows,
                                        WeightedRows& weights) {
  LargeVector<std::uint32_t> row_of(trace.visits.size());
  std::ranges::transform(trace.visits, row_of.begin(), [&](const Visit& visit) { return *rows.row(visit.account); });
  const std::size_t parts = weights.replicates;
  const std::size_t spells = spells_per_walker(trace);
  for (std::size_t round = first; round < trace.rounds(); ++round) {
    const std::size_t spell = spells == 1 ? 0 : (round - first) * spells / (trace.rounds() - first);
    std::size_t part = spell == 0 || parts == 0 ? 0 : spell * trace.walkers % parts;
    for (const std::size_t row : std::span{row_of}.subspan(round * trace.walkers, trace.walkers)) {
      ++weights.weight[row];
      if (parts == 0) continue;
      ++weights.replicate_weight[row * parts + part];
      part = part + 1 == parts ? 0 : part + 1;
    }
  }
  return row_of;
}

// The accounts that a walk could have visited and knows of.
std::size_t count_seen(const WalkDescriptor& walk, const WeightedRows& visited, GraphView& graph) {
  RowIndex seen;
  for (const AccountKey account : visited.accounts) {
    seen.insert(account);
    if (!walk.follows_ties) continue;
    for (const AccountKey far : graph.neighbours(account).value_or(Neighbours{}).slots) {
      if (graph.profile(far).value_or(Profile{}).state == AccountState::ok) seen.insert(far);
    }
    graph.release();
  }
  return seen.size();
}

// The positions times the share of tries that found an account, with Clopper and Pearson's interval.
Estimate size_from_positions(const DrawTally& draws, std::size_t seen) {
  const auto hits = static_cast<double>(draws.accounts);
  const auto misses = static_cast<double>(draws.tries - draws.accounts);
  const auto size_at = [&](double share) {
    return std::max(share * static_cast<double>(draws.positions), static_cast<double>(seen));
  };
  return {size_at(hits / (hits + misses)), size_at(boost::math::ibeta_inv(hits, misses + 1, 0.025)),
          size_at(misses > 0 ? boost::math::ibeta_inv(hits + 1, misses, 0.975) : 1), hits + misses};
}

// Where accounts are visited in proportion to k, two independent visits agree with a chance of mean(k) * mean(1/k) over
// the population's size (Katzir, Liberty and Somekh 2011).
class Meetings {
 public:
  explicit Meetings(std::size_t parts) : visits_(parts), weight_(parts + 1), inverse_weight_(parts + 1), size_(parts) {}

  void add(double visits, std::span<const float> by_part, double weight_of_each) {
    if (weight_of_each <= 0) return;
    meetings_ += add_pairs(size_.denominators, visits, by_part) > 0 ? 1 : 0;
    std::ranges::transform(visits_, by_part, visits_.begin(), std::plus{});
    for (std::size_t sample = 0; sample < weight_.size(); ++sample) {
      const double kept = sample == 0 ? visits : visits - by_part[sample - 1];
      weight_[sample] += kept * weight_of_each;
      inverse_weight_[sample] += kept / weight_of_each;
    }
  }

  std::optional<Estimate> population_size(std::size_t seen) && {
    if (meetings_ < parameters::weighing::least_meetings_for_size) return std::nullopt;
    const double visits = std::reduce(visits_.begin(), visits_.end());
    add_pairs(size_.numerators, visits, visits_);
    for (std::size_t sample = 0; sample < weight_.size(); ++sample) {
      const double kept = sample == 0 ? visits : visits - visits_[sample - 1];
      size_.numerators[sample] *= weight_[sample] * inverse_weight_[sample] / (kept * kept);
    }
    return size_.as_size(seen);
  }

 private:
  // Counts the ordered pairs of these visits that are from different parts.
  template <class Counts>
  static double add_pairs(std::vector<double>& sums, double visits, const Counts& by_part) {
    double pairs = 0;
    for (const double own : by_part) pairs += own * (visits - own);
    sums[0] += pairs;
    for (std::size_t part = 0; part < by_part.size(); ++part) {
      sums[part + 1] += pairs - 2 * by_part[part] * (visits - by_part[part]);
    }
    return pairs;
  }

  std::vector<double> visits_;
  std::vector<double> weight_;
  std::vector<double> inverse_weight_;
  RatioSums size_;
  std::size_t meetings_ = 0;
};

}  // namespace

WeighedWalk weigh_visits(const Plan& plan, const Trace& trace, GraphView& graph, const WeighingRequest& request) {
  const WalkDescriptor& walk = descriptor_of(plan.method);
  const std::size_t first = burn_in_rounds(plan, trace);
  RowIndex visited;
  for (const Visit& visit : trace.visits) visited.insert(visit.account);
  const std::size_t parts = trace.walkers * std::min(spells_per_walker(trace), trace.rounds() - first);
  WeighedWalk weighed{.rows = visited.seal(replicates_for(parts, visited.size())),
                      .first_term = first * trace.walkers,
                      .visited = visited.size()};
  WeightedRows& rows = weighed.rows;
  const auto row_of = count_visits(trace, first, visited, rows);

  const bool gives_size = request.with_size && walk.bias.empty();
  Meetings meetings{rows.replicates};
  Terms by_row(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const AccountKey account = rows.accounts[row];
    const Profile profile = graph.profile(account).value_or(Profile{.counted = false});
    const double each = weight_of_a_visit(walk, account, profile, graph);
    if (each > 0)
      by_row[row] = {static_cast<float>(each), static_cast<float>(each * request.variable(account, profile.degree))};
    if (gives_size) meetings.add(rows.weight[row], rows.replicates_of(row), each);
    for (float& part : rows.replicates_of(row)) part = static_cast<float>((rows.weight[row] - part) * each);
    rows.weight[row] *= each;
  }
  if (gives_size) weighed.population_size = std::move(meetings).population_size(count_seen(walk, rows, graph));
  if (gives_size && trace.draws.accounts > 0) weighed.population_size = size_from_positions(trace.draws, rows.size());
  rows.normalise();
  for (std::size_t row = 0; request.take_follows && row < rows.size(); ++row) {
    if (const auto list = graph.neighbours(rows.accounts[row])) request.take_follows(*list, rows[row]);
    graph.release();
  }
  weighed.terms.resize(row_of.size());
  std::ranges::transform(row_of, weighed.terms.begin(), [&](std::size_t row) { return by_row[row]; });
  return weighed;
}

}  // namespace saunter
