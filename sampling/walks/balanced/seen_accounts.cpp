#include "sampling/walks/balanced/seen_accounts.hpp"

#include <algorithm>
#include <cmath>

namespace saunter {

bool SeenAccounts::wants(AccountKey account) const {
  const SeenRank found = rank(account);
  return entries_.size() < capacity_ && (found == unseen_rank || !entries_[found].absorbed);
}

void SeenAccounts::absorb(const Neighbourhood& list) {
  if (list.is_dead_end()) return close(list.account);
  SeenRank own = rank(list.account);
  if (own == unseen_rank) own = add({.account = list.account, .degree = list.degree, .counted = list.counted});
  leave_frontier(entries_[own]);
  entries_[own].absorbed = true;
  ++changes_;

  const auto credit = [](std::uint32_t slots, std::uint32_t degree) {
    return static_cast<float>(slots) / static_cast<float>(degree);
  };
  for (const Tie& tie : list.ties) {
    slots_ += tie.slots;
    const SeenRank other = rank(tie.account);
    if (other == unseen_rank) {
      add({tie.account, tie.degree, tie.slots, own, 0, tie.open, true, tie.counted});
      entries_[own].novelty += credit(tie.slots, tie.degree);
      novelty_ += credit(tie.slots, tie.degree);
    } else if (other != entries_[own].finder) {
      Entry& entry = entries_[other];
      if (entry.on_one_list) {
        entries_[entry.finder].novelty -= credit(entry.met, entry.degree);
        novelty_ -= credit(entry.met, entry.degree);
      }
      entry.on_one_list = false;
      entry.met += tie.slots;
    }
  }
}

void SeenAccounts::close(AccountKey account) {
  const SeenRank found = rank(account);
  if (found == unseen_rank || entries_.size() >= capacity_ || !entries_[found].on_frontier) return;
  leave_frontier(entries_[found]);
  ++changes_;
}

// Any positive widths leave the estimates unbiased. These aim at the least error: a gate is about as wide as the credit
// that its account's list is expected to give to unseen accounts, by Good and Turing's reckoning from those seen once.
Chart SeenAccounts::make_chart(Scarce scarce, const parameters::Touring& touring) const {
  const double prior_slots = touring.prior_finder_slots;
  const double usual_novelty = (std::max(novelty_, 0.0) + touring.prior_novelty) / static_cast<double>(slots_ + 1);

  Chart chart;
  chart.gate_ends.reserve(entries_.size());
  double appeal = 0;
  double unmet = 0;
  for (const Entry& entry : entries_) {
    if (entry.on_frontier) {
      const Entry& finder = entries_[entry.finder];
      const double promise =
          (std::max<double>(finder.novelty, 0) / usual_novelty + prior_slots) / (finder.degree + prior_slots);
      // Where records are paid for, a long list costs as much more as it shows.
      const double size = scarce == Scarce::records ? 1 : entry.unmet();
      appeal += entry.unmet() == 0 ? touring.exhausted_gate * std::sqrt(promise) : std::sqrt(size * promise);
      unmet += entry.unmet();
    }
    chart.gate_ends.push_back(appeal);
  }
  if (frontier_ == 0) return chart;
  const double gate_scale =
      scarce == Scarce::records ? touring.gate_scale_for_records : touring.gate_scale_for_requests;
  const double expected_credit = gate_scale * unmet * usual_novelty;
  const double scale = std::max(expected_credit, touring.least_mean_gate * static_cast<double>(frontier_)) / appeal;
  for (double& end : chart.gate_ends) end *= scale;
  return chart;
}

ChartRecord SeenAccounts::changes_since(const Chart& last) const {
  ChartRecord changes;
  for (SeenRank rank = 0; rank < entries_.size(); ++rank) {
    const Entry& entry = entries_[rank];
    if (!last.holds(rank)) changes.added.push_back(entry.account);
    if (entry.on_frontier || (last.holds(rank) && last.gate(rank) <= 0)) continue;
    (entry.absorbed ? changes.read : changes.closed).push_back(entry.account);
  }
  for (auto* accounts : {&changes.added, &changes.read, &changes.closed}) std::ranges::sort(*accounts);
  return changes;
}

void SeenAccounts::archive(Archive& archive) {
  archive(entries_, frontier_, changes_, slots_, novelty_);
  if (!archive.restoring()) return;
  ranks_.clear();
  for (SeenRank rank = 0; rank < entries_.size(); ++rank) index(rank);
}

SeenRank SeenAccounts::add(const Entry& entry) {
  const auto rank = static_cast<SeenRank>(entries_.size());
  entries_.push_back(entry);
  frontier_ += entry.on_frontier ? 1 : 0;
  index(rank);
  return rank;
}

void SeenAccounts::index(SeenRank rank) {
  const std::size_t key = index_of(entries_[rank].account);
  if (key >= ranks_.size()) ranks_.resize(key + 1, unseen_rank);
  ranks_[key] = rank;
}

void SeenAccounts::leave_frontier(Entry& entry) {
  frontier_ -= entry.on_frontier ? 1 : 0;
  entry.on_frontier = false;
}

}  // namespace saunter
