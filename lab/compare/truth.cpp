#include "lab/compare/truth.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <numeric>

#include "base/errors.hpp"
#include "sampling/graph/assortativity.hpp"
#include "sampling/walks/metropolis/mhrw.hpp"

namespace saunter::comparison {
namespace {

// The distinct values in ascending order, and each value's rank among them.
template <class Value>
std::pair<std::vector<Value>, std::vector<std::uint32_t>> rank_values(const std::vector<Value>& values) {
  const boost::unordered_flat_set<Value> seen(values.begin(), values.end());
  std::vector<Value> distinct(seen.begin(), seen.end());
  std::ranges::sort(distinct);
  std::vector<std::uint32_t> ranks(values.size());
  std::ranges::transform(values, ranks.begin(), [&](Value value) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(distinct, value) - distinct.begin());
  });
  return {std::move(distinct), std::move(ranks)};
}

// Equation 6 of the USDE paper, with a uniform stationary distribution.
std::optional<Cut> find_cut(const ServedGraph& served, std::span<const AccountKey> visitable) {
  const auto sides = served.graph().attributes.find("side");
  if (sides == served.graph().attributes.end()) return std::nullopt;
  Cut cut{&sides->second};
  const auto width = [&](AccountKey account) {
    return width_of(served.profile(account), served.neighbours(account).slots);
  };
  double near_side = 0;
  double flow = 0;
  for (const AccountKey account : visitable) {
    if (sides->second[index_of(account)] != 0) continue;
    ++near_side;
    for (const AccountKey far : served.neighbours(account).slots) {
      if (!cut.crosses(account, far) || served.profile(far).state != AccountState::ok) continue;
      flow += 1.0 / std::max(width(account), width(far));
    }
  }
  const double far_side = static_cast<double>(visitable.size()) - near_side;
  if (near_side == 0 || far_side == 0) return std::nullopt;
  cut.per_flow = (near_side + far_side) / (near_side * far_side);
  cut.conductance = flow * cut.per_flow;
  return cut;
}

void add_attributes(const Graph& graph, Truth& truth) {
  for (const auto& [name, values] : graph.attributes) {
    if (name == "label") truth.labels = &values;
    auto [distinct, ranks] = rank_values(values);
    if (distinct.size() > 2) truth.categories.push_back({name, std::move(ranks), distinct.size()});
  }
}

}  // namespace

Truth::Truth(const Graph& graph, bool detailed) : served(graph) {
  add_attributes(graph, *this);
  std::vector<std::uint32_t> stated(graph.size());
  for (std::size_t index = 0; index < graph.size(); ++index) {
    stated[index] = graph.stated(key_at(index), Direction::followers);
  }
  std::tie(follower_values, follower_ranks) = rank_values(stated);
  follower_cdf.resize(follower_values.size());
  std::vector<AccountKey> visitable;
  for (std::size_t index = 0; index < graph.size(); ++index) {
    const Profile profile = served.profile(key_at(index));
    if (!profile.counted) continue;
    if (profile.state == AccountState::ok) visitable.push_back(key_at(index));
    ++population;
    ++follower_cdf[follower_ranks[index]];
    mean_degree += profile.degree;
    mean_followers += stated[index];
    label_share += labels != nullptr && (*labels)[index] != 0 ? 1 : 0;
  }
  if (mean_followers == 0) throw UsageError("the graph has no follows to walk");
  for (double* sum : {&mean_degree, &mean_followers, &label_share}) *sum /= population;
  std::partial_sum(follower_cdf.begin(), follower_cdf.end(), follower_cdf.begin());
  for (double& share : follower_cdf) share /= population;
  cut = find_cut(served, visitable);
  if (!detailed) return;
  MemoryGraph view{served, {}};
  assortativity = local_assortativity(visitable, view);
  std::ranges::sort(assortativity);
}

double share_up_to(std::span<const double> sorted, double value) {
  return static_cast<double>(std::ranges::upper_bound(sorted, value) - sorted.begin()) /
         static_cast<double>(sorted.size());
}

}  // namespace saunter::comparison
