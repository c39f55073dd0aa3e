#include "sampling/walks/balanced/atlas.hpp"

#include <algorithm>
#include <cmath>

namespace saunter {

bool Atlas::wants(AccountKey account) const {
  const AtlasPlace found = place(account);
  return entries_.size() < capacity_ && (found == unseen_place || !entries_[found].absorbed);
}

void Atlas::absorb(const Neighbourhood& list) {
  if (list.is_dead_end()) return close(list.account);
  AtlasPlace own = place(list.account);
  if (own == unseen_place) own = add({.account = list.account, .degree = list.degree, .counted = list.counted});
  leave_frontier(entries_[own]);
  entries_[own].absorbed = true;
  ++changes_;

  const auto credit = [](std::uint32_t slots, std::uint32_t degree) {
    return static_cast<float>(slots) / static_cast<float>(degree);
  };
  for (const Tie& tie : list.ties) {
    slots_ += tie.slots;
    const AtlasPlace other = place(tie.account);
    if (other == unseen_place) {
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

void Atlas::close(AccountKey account) {
  const AtlasPlace found = place(account);
  if (found == unseen_place || entries_.size() >= capacity_ || !entries_[found].on_frontier) return;
  leave_frontier(entries_[found]);
  ++changes_;
}

// Any positive widths leave the estimates unbiased. These aim at the least error: a gate is about as wide as the credit
// that its account's list is expected to give to unseen accounts, by Good and Turing's reckoning from those seen once.
Chart Atlas::draw_chart(Scarce scarce) const {
  constexpr double prior_slots = 15;        // how many slots of a finder's own count as much as the crawl's average
  constexpr double exhausted_appeal = 0.2;  // all its stated slots are known, but counts can trail their lists
  constexpr double least_mean_gate = 0.02;  // narrower gates would hold tours back from ending
  const double usual_novelty = (std::max(novelty_, 0.0) + 0.5) / static_cast<double>(slots_ + 1);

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
      appeal += entry.unmet() == 0 ? exhausted_appeal * std::sqrt(promise) : std::sqrt(size * promise);
      unmet += entry.unmet();
    }
    chart.gate_ends.push_back(appeal);
  }
  if (frontier_ == 0) return chart;
  const double expected_credit = (scarce == Scarce::records ? 0.8 : 1.2) * unmet * usual_novelty;
  const double scale = std::max(expected_credit, least_mean_gate * static_cast<double>(frontier_)) / appeal;
  for (double& end : chart.gate_ends) end *= scale;
  return chart;
}

void Atlas::archive(Archive& archive) {
  archive(entries_, frontier_, changes_, slots_, novelty_);
  if (!archive.restoring()) return;
  places_.clear();
  for (AtlasPlace place = 0; place < entries_.size(); ++place) index(place);
}

AtlasPlace Atlas::add(const Entry& entry) {
  const auto place = static_cast<AtlasPlace>(entries_.size());
  entries_.push_back(entry);
  frontier_ += entry.on_frontier ? 1 : 0;
  index(place);
  return place;
}

void Atlas::index(AtlasPlace place) {
  const std::size_t key = index_of(entries_[place].account);
  if (key >= places_.size()) places_.resize(key + 1, unseen_place);
  places_[key] = place;
}

void Atlas::leave_frontier(Entry& entry) {
  frontier_ -= entry.on_frontier ? 1 : 0;
  entry.on_frontier = false;
}

}  // namespace saunter
