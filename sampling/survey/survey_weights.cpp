#include "sampling/survey/survey_weights.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "sampling/weights/estimators.hpp"
#include "sampling/weights/jackknife.hpp"

namespace saunter {
namespace {

// Blocks are the independent units. Each run of them along the register is dealt to the parts at random, so a part is
// spread like the whole, and what changes only slowly along the register does not count as error.
std::vector<std::uint8_t> deal_blocks(std::span<const SurveyRecord::Block> blocks, std::size_t parts,
                                      std::uint64_t seed) {
  std::vector<std::uint32_t> by_position(blocks.size());
  std::iota(by_position.begin(), by_position.end(), 0);
  std::ranges::sort(by_position, {}, [&](std::uint32_t number) { return blocks[number].first; });
  std::vector<std::uint8_t> part_of(blocks.size());
  std::vector<std::uint8_t> deck(parts);
  std::iota(deck.begin(), deck.end(), 0);
  Rng rng{seed};
  for (std::size_t rank = 0; parts > 0 && rank < blocks.size(); ++rank) {
    std::swap(deck[rank % parts], deck[rank % parts + rng.below(parts - rank % parts)]);
    part_of[by_position[rank]] = deck[rank % parts];
  }
  return part_of;
}

// A unit that had this chance leaves its replicate only by sqrt(1 - chance), which is the finite population correction.
void spread_over_replicates(double chance, std::size_t part, std::span<float> replicates) {
  const double left_out = std::sqrt(1 - chance);
  for (std::size_t replicate = 0; replicate < replicates.size(); ++replicate) {
    const double factor = replicate == part ? 1 - left_out : 1 + left_out / static_cast<double>(replicates.size() - 1);
    replicates[replicate] = static_cast<float>(factor / chance);
  }
}

// Unfound large accounts are drawn so seldom that most samples show nothing of their variance. But they are about as
// many as those that were only just found (Good 1953), so each of these adds the variance of one: (1 - f) / f.
void stand_in_for_a_missed_account(double share_drawn, std::size_t part, std::span<float> replicates) {
  const double error = std::sqrt((1 - share_drawn) / share_drawn);
  for (std::size_t replicate = 0; replicate < replicates.size(); ++replicate) {
    replicates[replicate] =
        static_cast<float>(replicate == part ? 1 + error : 1 - error / static_cast<double>(replicates.size() - 1));
  }
}

// A follow is met from both its ends, or counts twice from one if the other's lists cannot be read.
void take_follows_of(const Neighbours& list, const RowWeight& weight, const RowIndex& found, GraphView& graph,
                     const WeighingRequest& request) {
  request.take_follows(list, weight);
  std::vector<AccountKey> to_dead_ends;
  std::ranges::copy_if(list.slots, std::back_inserter(to_dead_ends), [&](AccountKey far) {
    return found.contains(far) && graph.profile(far)->state != AccountState::ok;
  });
  if (!to_dead_ends.empty()) request.take_follows({to_dead_ends}, weight);
}

class SurveyWeigher {
 public:
  SurveyWeigher(const Plan& plan, const Trace& trace, std::span<const SurveyRecord::Block> blocks, GraphView& graph)
      : plan_(plan),
        blocks_(blocks),
        drawn_(std::span{trace.visits}.first(blocks.back().visits)),
        graph_(graph),
        share_drawn_(share_of_register(blocks)) {
    for (const auto& [account, chance, visits] : trace.survey.accounts) {
      if (chance > 0) list_chances_[account] = chance;
      if (chance == 0 && admit(account)) found_.insert(account);
    }
    for (const Visit& visit : drawn_) admit(visit.account);
  }

  WeighedWalk weigh(const WeighingRequest& request) && {
    WeighedWalk weighed{.visited = drawn_.size(), .blocks = blocks_.size(), .is_census = share_drawn_ == 1};
    // Labels that are drawn from a census get their intervals from the replicates.
    const std::size_t parts = weighed.is_census ? parameters::weighing::most_replicates : blocks_.size();
    WeightedRows& rows = weighed.rows = members_.seal(replicates_for(parts, members_.size()));
    std::ranges::fill(rows.weight, 1);
    std::ranges::fill(rows.replicate_weight, 1);
    weigh_drawn(weighed, request);
    const auto seen = static_cast<double>(rows.size());
    weighed.population_size = weighed.is_census ? Estimate{seen, seen, seen, seen} : size_of(rows);
    measure_slots(weighed);
    rows.normalise();
    return weighed;
  }

 private:
  struct Finds {
    std::uint32_t blocks = 0;  // whose lists show the account
    std::uint32_t last_block = 0;
  };

  bool admit(AccountKey account) {
    const bool counted = graph_.profile(account).value().counted;
    if (counted) members_.insert(account);
    return counted;
  }

  void weigh_drawn(WeighedWalk& weighed, const WeighingRequest& request) {
    WeightedRows& rows = weighed.rows;
    const auto part_of = deal_blocks(blocks_, rows.replicates, plan_.random_seed);
    std::vector<Finds> finds(rows.size());
    std::vector<AccountKey> in_order_found;
    std::vector<float> of_list(rows.replicates);
    std::uint32_t block = 0;
    std::size_t lists = 0;
    for (std::size_t visit = 0; visit < drawn_.size(); ++visit) {
      while (blocks_[block].visits <= visit) ++block;
      const AccountKey account = drawn_[visit].account;
      if (const auto row = members_.row(account); row && !found_.contains(account)) {
        rows.weight[*row] = 1 / share_drawn_;
        spread_over_replicates(share_drawn_, part_of[block], rows.replicates_of(*row));
      }
      const auto list_chance = list_chances_.find(account);
      if (list_chance == list_chances_.end()) continue;
      graph_.release();
      const Neighbours list = graph_.neighbours(account).value_or(Neighbours{});
      for (const AccountKey far : list.slots) {
        if (!found_.contains(far)) continue;
        Finds& its = finds[*members_.row(far)];
        if (its.blocks == 0) in_order_found.push_back(far);
        if (its.blocks == 0 || its.last_block != block) its = {its.blocks + 1, block};
      }
      if (!request.take_follows) continue;
      // Once all blocks are drawn, only the choice of lists is left to chance.
      const double chance = share_drawn_ * list_chance->second;
      spread_over_replicates(chance, weighed.is_census ? lists++ % rows.replicates : part_of[block], of_list);
      take_follows_of(list, {1 / chance, of_list}, found_, graph_, request);
    }
    Rng rng{plan_.random_seed, 0, 1};
    for (const AccountKey account : in_order_found) {
      const std::size_t row = *members_.row(account);
      if (finds[row].blocks > plan_.survey.finds_needed) continue;
      stand_in_for_a_missed_account(share_drawn_, rng.below(rows.replicates), rows.replicates_of(row));
    }
  }

  static std::optional<Estimate> size_of(const WeightedRows& rows) {
    RatioSums size{rows.replicates};
    std::ranges::fill(size.denominators, 1);
    for (std::size_t row = 0; row < rows.size(); ++row) size.add(1, 0, rows[row]);
    return size.as_size(rows.size());
  }

  void measure_slots(WeighedWalk& weighed) const {
    const WeightedRows& rows = weighed.rows;
    double all = 0;
    double closed = 0;
    double heaviest = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Profile profile = *graph_.profile(rows.accounts[row]);
      all += rows.weight[row] * profile.degree;
      closed += profile.state == AccountState::ok ? 0 : rows.weight[row] * profile.degree;
      heaviest = std::max(heaviest, (rows.weight[row] - 1) * profile.degree);
    }
    weighed.heaviest_slots = heaviest / std::max(all, 1.0);
    weighed.share_of_follows_unseen = std::pow(closed / std::max(all, 1.0), 2);
  }

  const Plan& plan_;
  std::span<const SurveyRecord::Block> blocks_;
  std::span<const Visit> drawn_;
  GraphView& graph_;
  double share_drawn_;
  RowIndex members_;
  RowIndex found_;
  boost::unordered_flat_map<AccountKey, double> list_chances_;
};

}  // namespace

WeighedWalk weigh_survey(const Plan& plan, const Trace& trace, GraphView& graph, const WeighingRequest& request) {
  const auto blocks = trace.survey.blocks_within(trace.visits.size());
  return blocks.empty() ? WeighedWalk{} : SurveyWeigher{plan, trace, blocks, graph}.weigh(request);
}

}  // namespace saunter
