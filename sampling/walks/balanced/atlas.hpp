#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sampling/graph/neighbourhood.hpp"
#include "sampling/walks/archive.hpp"
#include "sampling/walks/plan.hpp"

namespace saunter {

// An account's rank in the order in which accounts were first seen.
using AtlasPlace = std::uint32_t;
inline constexpr AtlasPlace unseen_place = 0xFFFF'FFFF;

// The atlas as it stood at one moment. Its frontier is the accounts that were seen but whose lists were not. Each of
// them has a gate, through which tours begin and end.
struct Chart {
  std::vector<double> gate_ends;  // the gates' widths, summed up to each place

  bool holds(AtlasPlace place) const { return place < gate_ends.size(); }
  double gate(AtlasPlace place) const {
    return holds(place) ? gate_ends[place] - (place == 0 ? 0 : gate_ends[place - 1]) : 0;
  }
  double all_gates() const { return gate_ends.empty() ? 0 : gate_ends.back(); }
};

// Every account that the walk has seen, in an order that does not depend on timing.
class Atlas {
 public:
  struct Entry {
    AccountKey account;
    std::uint32_t degree = 1;
    std::uint32_t met = 0;             // how many of its slots the absorbed lists have shown
    AtlasPlace finder = unseen_place;  // whose list showed it first
    float novelty = 0;                 // the credit that its own list gives to accounts that no other list shows
    bool on_frontier = true;
    bool on_one_list = false;
    bool counted = false;
    bool absorbed = false;

    std::uint32_t unmet() const { return degree > met ? degree - met : 0; }
  };

  // Past this many accounts the atlas stops growing, which bounds the walk's memory and its checkpoints.
  explicit Atlas(std::size_t capacity) : capacity_(capacity) {}

  std::span<const Entry> entries() const { return entries_; }
  AtlasPlace place(AccountKey account) const {
    return index_of(account) < places_.size() ? places_[index_of(account)] : unseen_place;
  }
  bool wants(AccountKey account) const;
  // Whether every account that can be reached has been seen, and its list read.
  bool is_complete() const { return frontier_ == 0 && !entries_.empty(); }
  std::uint64_t changes() const { return changes_; }
  std::uint64_t slots() const { return slots_; }

  void absorb(const Neighbourhood& list);
  // For an account that proved a dead end.
  void close(AccountKey account);
  Chart draw_chart(Scarce scarce) const;
  void archive(Archive& archive);

 private:
  AtlasPlace add(const Entry& entry);
  void index(AtlasPlace place);
  void leave_frontier(Entry& entry);

  std::size_t capacity_;
  std::vector<Entry> entries_;
  std::vector<AtlasPlace> places_;  // by key
  std::uint64_t frontier_ = 0;
  std::uint64_t changes_ = 0;
  std::uint64_t slots_ = 0;
  double novelty_ = 0;
};

}  // namespace saunter
