#include "sampling/walks/balanced/seen_accounts.hpp"

#include <algorithm>
#include <cmath>

namespace saunter {

AccountKey SeenAccounts::unread_seed(std::size_t number) const {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.is_unread_seed() && number-- == 0; });
  return found == entries_.end() ? no_account : found->account;
}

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

void SeenAccounts::add_seed(AccountKey account, const Profile& profile) {
  if (rank(account) != unseen_rank || profile.state != AccountState::ok || entries_.size() >= capacity_) return;
  add({.account = account, .degree = std::max(profile.degree, 1U), .counted = profile.counted});
  ++changes_;
}

std::uint32_t SeenAccounts::limit_past_celebrities(std::uint32_t limit, double least_share, std::uint64_t slots) const {
  std::vector<Entry> large;
  std::ranges::copy_if(entries_, std::back_inserter(large), [&](const Entry& entry) { return entry.degree > limit; });
  std::ranges::sort(large, {}, &Entry::degree);
  const auto lists = static_cast<double>(std::ranges::count_if(entries_, &Entry::absorbed));
  std::uint64_t needed = 0;
  for (const Entry& entry : large) {
    needed += entry.degree;
    if (needed > slots) break;
    if (entry.met >= least_share * lists) limit = entry.degree;
  }
  return limit;
}

bool SeenAccounts::reopen(std::uint32_t old_limit, GraphView& graph) {
  const std::uint64_t before = frontier_;
  for (Entry& entry : entries_) {
    if (entry.degree <= old_limit || entry.absorbed || entry.on_frontier) continue;
    entry.on_frontier = graph.profile(entry.account).value().state == AccountState::ok;
    frontier_ += entry.on_frontier ? 1 : 0;
  }
  changes_ += frontier_ - before;
  return frontier_ > before;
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
    if (entry.on_frontier && !entry.is_unread_seed()) {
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
  const double gates = std::max(expected_credit, touring.least_mean_gate * static_cast<double>(frontier_));
  const double scale = appeal > 0 ? gates / appeal : 0;
  const auto seeds = static_cast<double>(std::ranges::count_if(entries_, &Entry::is_unread_seed));
  double seeds_so_far = 0;
  for (SeenRank rank = 0; rank < entries_.size(); ++rank) {
    chart.gate_ends[rank] *= scale;
    seeds_so_far += entries_[rank].is_unread_seed() ? 1 : 0;
    if (seeds_so_far > 0) chart.gate_ends[rank] += touring.seed_gates * gates * seeds_so_far / seeds;
  }
  return chart;
}

ChartRecord SeenAccounts::changes_since(const Chart& last) const {
  ChartRecord changes;
  for (SeenRank rank = 0; rank < entries_.size(); ++rank) {
    const Entry& entry = entries_[rank];
    if (!last.holds(rank)) changes.added.push_back(entry.account);
    if (entry.on_frontier && last.holds(rank) && last.gate(rank) <= 0) changes.reopened.push_back(entry.account);
    if (entry.on_frontier || (last.holds(rank) && last.gate(rank) <= 0)) continue;
    (entry.absorbed ? changes.read : changes.closed).push_back(entry.account);
  }
  for (auto* accounts : {&changes.added, &changes.read, &changes.closed, &changes.reopened})
    std::ranges::sort(*accounts);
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
