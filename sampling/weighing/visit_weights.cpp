#include "sampling/weighing/visit_weights.hpp"

#include <algorithm>
#include <numeric>

#include "sampling/weighing/rows.hpp"

namespace saunter {
namespace {

double weight_of_a_visit(const Plan& plan, AccountKey account, GraphView& graph) {
  const auto profile = graph.profile(account);
  if (!profile || !profile->counted) return 0;
  if (plan.method != Method::srw && plan.method != Method::nbrw) return 1;
  const auto list = graph.neighbours(account);
  return list && !list->slots.empty() ? 1 / static_cast<double>(list->slots.size()) : 0;
}

// Walkers are independent, so each is a part. Fewer than four are cut into spells, which are nearly independent once
// the walk has converged.
std::size_t spells_per_walker(const Trace& trace) {
  return trace.walkers >= 4 ? 1 : (7 + trace.walkers) / trace.walkers;
}

// Leaves each part's own count of visits where the replicate that omits it will be.
void count_visits(const Trace& trace, std::size_t first, const RowIndex& rows, Weights& weights) {
  const std::size_t spells = spells_per_walker(trace);
  for (std::size_t round = first; round < trace.rounds(); ++round) {
    const std::size_t spell = (round - first) * spells / (trace.rounds() - first);
    for (std::size_t walker = 0; walker < trace.walkers; ++walker) {
      const std::size_t row = *rows.row(trace.at(round, walker).account);
      ++weights.weight[row];
      if (weights.replicates == 0) continue;
      ++weights.replicate_weight[row * weights.replicates + (spell * trace.walkers + walker) % weights.replicates];
    }
  }
}

// Where accounts are visited in proportion to k, two independent visits agree with a chance of mean(k) * mean(1/k) over
// the population's size (Katzir, Liberty and Somekh 2011).
class Meetings {
 public:
  explicit Meetings(std::size_t parts) : visits_(parts), weight_(parts + 1), inverse_weight_(parts + 1), size_(parts) {}

  void add(double visits, std::span<const float> by_part, double weight_of_each) {
    if (weight_of_each <= 0) return;
    meetings_ += add_pairs(size_.below, visits, by_part) > 0 ? 1 : 0;
    std::ranges::transform(visits_, by_part, visits_.begin(), std::plus{});
    for (std::size_t sample = 0; sample < weight_.size(); ++sample) {
      const double kept = sample == 0 ? visits : visits - by_part[sample - 1];
      weight_[sample] += kept * weight_of_each;
      inverse_weight_[sample] += kept / weight_of_each;
    }
  }

  std::optional<Estimate> population_size(std::size_t seen) && {
    constexpr std::size_t least_meetings = 10;
    if (meetings_ < least_meetings) return std::nullopt;
    const double visits = std::reduce(visits_.begin(), visits_.end());
    add_pairs(size_.above, visits, visits_);
    for (std::size_t sample = 0; sample < weight_.size(); ++sample) {
      const double kept = sample == 0 ? visits : visits - visits_[sample - 1];
      size_.above[sample] *= weight_[sample] * inverse_weight_[sample] / (kept * kept);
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

std::size_t slots_of_mutual_follows(const Neighbours& list) {
  std::vector<AccountKey> sorted(list.slots.begin(), list.slots.end());
  std::ranges::sort(sorted);
  return 2 * std::ranges::unique(sorted).size();
}

std::optional<Estimate> reciprocity_of_visited(const Weights& weights, GraphView& graph) {
  RatioSums share{weights.replicates};
  for (std::size_t row = 0; row < weights.accounts.size(); ++row) {
    const auto list = graph.neighbours(weights.accounts[row]);
    if (!list) continue;
    const auto mutual = static_cast<double>(slots_of_mutual_follows(*list));
    for (std::size_t part = 0; part <= weights.replicates; ++part) {
      const double weight = part == 0 ? weights.weight[row] : weights.replicates_of(row)[part - 1];
      share.above[part] += weight * mutual;
      share.below[part] += weight * static_cast<double>(list->slots.size());
    }
    graph.release();
  }
  return share.as_share();
}

}  // namespace

Weights weigh_visits(const Plan& plan, const Trace& trace, GraphView& graph) {
  const std::size_t first = burn_in_rounds(plan, trace);
  RowIndex rows;
  for (const Visit& visit : std::span{trace.visits}.subspan(first * trace.walkers)) rows.insert(visit.account);
  Weights weights;
  rows.seal(weights, trace.walkers * std::min(spells_per_walker(trace), trace.rounds() - first));
  count_visits(trace, first, rows, weights);

  Meetings meetings{weights.replicates};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double each = weight_of_a_visit(plan, weights.accounts[row], graph);
    meetings.add(weights.weight[row], weights.replicates_of(row), each);
    for (float& part : std::span{weights.replicate_weight}.subspan(row * weights.replicates, weights.replicates)) {
      part = static_cast<float>((weights.weight[row] - part) * each);
    }
    weights.weight[row] *= each;
    graph.release();
  }
  if (plan.method != Method::bfs && plan.method != Method::usde) {
    weights.population_size = std::move(meetings).population_size(rows.size());
  }
  normalise(weights);
  if (plan.method != Method::uniform) weights.reciprocity = reciprocity_of_visited(weights, graph);
  return weights;
}

std::vector<Term> visit_terms(const Plan& plan, const Trace& trace, GraphView& graph, const AccountVariable& variable) {
  RowIndex rows;
  for (const Visit& visit : trace.visits) rows.insert(visit.account);
  Weights visited;
  rows.seal(visited, 0);
  std::vector<Term> by_row;
  for (const AccountKey account : visited.accounts) {
    const double weight = weight_of_a_visit(plan, account, graph);
    const double value = weight > 0 ? variable(account, graph.profile(account)->degree) : 0;
    by_row.push_back({static_cast<float>(weight), static_cast<float>(weight * value)});
    graph.release();
  }
  std::vector<Term> terms(trace.visits.size());
  std::ranges::transform(trace.visits, terms.begin(),
                         [&](const Visit& visit) { return by_row[*rows.row(visit.account)]; });
  return terms;
}

}  // namespace saunter
