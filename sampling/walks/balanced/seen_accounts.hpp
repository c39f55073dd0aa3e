#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sampling/graph/neighbourhood.hpp"
#include "sampling/walks/archive.hpp"
#include "sampling/walks/plan.hpp"
#include "sampling/walks/tour_record.hpp"

namespace saunter {

// An account's rank in the order in which accounts were first seen.
using SeenRank = std::uint32_t;
inline constexpr SeenRank unseen_rank = 0xFFFF'FFFF;

// S as it stood at one moment. Its frontier is the accounts that were seen but whose lists were not. Each of
// them has a gate, through which tours begin and end.
struct Chart {
  std::vector<double> gate_ends;  // the gates' widths, summed up to each rank

  bool holds(SeenRank rank) const { return rank < gate_ends.size(); }
  double gate(SeenRank rank) const { return holds(rank) ? gate_ends[rank] - (rank == 0 ? 0 : gate_ends[rank - 1]) : 0; }
  double all_gates() const { return gate_ends.empty() ? 0 : gate_ends.back(); }
};

// S: every account that the walk has seen, in an order that does not depend on timing.
class SeenAccounts {
 public:
  struct Entry {
    AccountKey account;
    std::uint32_t degree = 1;
    std::uint32_t met = 0;          // how many of its slots the absorbed lists have shown
    SeenRank finder = unseen_rank;  // whose list showed it first; nobody's for a seed
    float novelty = 0;              // the credit that its own list gives to accounts that no other list shows
    bool on_frontier = true;
    bool on_one_list = false;
    bool counted = false;
    bool absorbed = false;

    bool is_unread_seed() const { return on_frontier && finder == unseen_rank; }
    std::uint32_t unmet() const { return degree > met ? degree - met : 0; }
  };

  // Past this many accounts it stops growing, which bounds the walk's memory and its checkpoints.
  explicit SeenAccounts(std::size_t capacity) : capacity_(capacity) {}

  std::span<const Entry> entries() const { return entries_; }
  SeenRank rank(AccountKey account) const {
    return index_of(account) < ranks_.size() ? ranks_[index_of(account)] : unseen_rank;
  }
  // The nth of the seeds whose lists are unread, or `no_account`.
  AccountKey unread_seed(std::size_t number) const;
  bool wants(AccountKey account) const;
  // Whether every account that can be reached has been seen, and its list read.
  bool is_complete() const { return frontier_ == 0 && !entries_.empty(); }
  std::uint64_t changes() const { return changes_; }
  std::uint64_t slots() const { return slots_; }

  void absorb(const Neighbourhood& list);
  // For an account that proved a dead end.
  void close(AccountKey account);
  void add_seed(AccountKey account, const Profile& profile);
  // The highest limit that opens an account which this share of the lists read show, while the lists of all seen
  // accounts from `limit` up to it have no more slots than these. It is `limit` if there is none.
  std::uint32_t limit_past_celebrities(std::uint32_t limit, double least_share, std::uint64_t slots) const;
  // Puts the accounts above `old_limit` that the graph now shows as open on the frontier. Returns whether there are
  // any.
  bool reopen(std::uint32_t old_limit, GraphView& graph);

  Chart make_chart(Scarce scarce, const parameters::Touring& touring) const;
  // Leaves `round` and `gates` open.
  ChartRecord changes_since(const Chart& last) const;
  void archive(Archive& archive);

 private:
  SeenRank add(const Entry& entry);
  void index(SeenRank rank);
  void leave_frontier(Entry& entry);

  std::size_t capacity_;
  std::vector<Entry> entries_;
  std::vector<SeenRank> ranks_;  // by key
  std::uint64_t frontier_ = 0;
  std::uint64_t changes_ = 0;
  std::uint64_t slots_ = 0;
  double novelty_ = 0;
};

}  // namespace saunter
