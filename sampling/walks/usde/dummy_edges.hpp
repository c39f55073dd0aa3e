#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/block_vector.hpp"
#include "base/random.hpp"
#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/plan.hpp"
#include "sampling/walks/usde/ranked_bits.hpp"
#include "sampling/walks/usde/shelved_array.hpp"

namespace saunter {

struct DummyEdge {
  AccountKey far;
  double probability;
};

// USDE's visited set R, its queue Q and its dummy edges U (Wang and others, Algorithm 1).
//
// A crawl makes a hundred dummy edges for each account that it visits, so they are not stored one by one. Each entry
// that ever joins the queue has a ticket, numbered in order. An account's own dummy edges are the run of tickets that
// it took from the queue, and all have the same probability unless a candidate's bound ran out. The queue is first in,
// first out, so the nth ticket whose candidate went back is continued by the nth ticket that is such a return. Two bits
// a ticket therefore link all the edges of one candidate, whose key is kept only with the last of them.
class DummyEdges {
 public:
  explicit DummyEdges(const Tuning& tuning, Shelf* shelf = nullptr)
      : delta_(tuning.delta), gamma_(tuning.gamma), ended_(shelf, 0), comebacks_(shelf, 1) {}

  bool is_visited(AccountKey account) const {
    return standing_of(account) >= visited_mark && standing_of(account) != none;
  }
  // The first visit (lines 5 to 20). `width` is the account's K, and `profiles` go with `slots`.
  void visit(AccountKey account, std::uint32_t width, std::span<const AccountKey> slots,
             std::span<const Profile> profiles, bool past_warmup);
  // Where a walker goes from a visited account when MHRW would have stayed. Empty if it still stays.
  std::optional<AccountKey> instead_of_staying(AccountKey account, Rng& rng) const;

  // LP: what is left of a candidate's lower bound.
  double bound(AccountKey account) const;
  // L: the chance of a stay at a visited account.
  double stay_probability(AccountKey account) const;
  std::vector<DummyEdge> edges(AccountKey account) const;
  // Those made at other accounts' first visits, which are much quicker to list.
  std::vector<DummyEdge> edges_made_to(AccountKey account) const;

  void archive(Archive& archive);

 private:
  using Ticket = std::uint32_t;
  static constexpr std::uint32_t none = 0xFFFF'FFFF;
  static constexpr std::uint32_t visited_mark = 0x8000'0000;

  struct Entry {
    AccountKey account;
    float amount;  // in the queue, the bound; once ended, the probability of the last edge
  };
  struct Visited {
    AccountKey account;
    Ticket last_held;  // as a candidate, or `none`
    float share;       // L / gamma
    float mhrw_stay;
    float scale;  // of the edges made to it: below 1 if a list longer than its count left them too little room
  };
  struct Comeback {
    Ticket ticket;  // of a candidate that joins the queue afresh after its bound ran out
    Ticket earlier;
  };

  std::uint32_t standing_of(AccountKey account) const {
    return index_of(account) < standings_.size() ? standings_[index_of(account)] : none;
  }
  std::uint32_t& standing_for(AccountKey account);
  Ticket head() const { return went_back_.size(); }
  Ticket enqueue(Entry entry, bool is_return);
  void raise_bound(AccountKey account, double amount);
  void add_edges(float share);

  double scale_of(AccountKey account) const;
  double probability_of(Ticket ticket, const Visited& taker) const;
  AccountKey holder_of(Ticket ticket) const;
  Ticket held_before(Ticket ticket) const;
  // These call `each` until it returns true.
  template <class Each>
  void each_taken(std::size_t record, Each each) const;
  template <class Each>
  void each_given(Ticket last_held, Each each) const;

  double delta_;
  std::uint32_t gamma_;
  BlockVector<std::uint32_t> standings_;  // by key: the latest ticket, or the mark and an index into `visited_`
  std::vector<Ticket> first_taken_;  // by each of `visited_`, and apart from it so that a search stays in the cache
  BlockVector<Visited> visited_;
  BlockVector<Entry> queue_;   // the tickets from `head` on; visited accounts are dropped when they reach the front
  ShelvedArray<Entry> ended_;  // the tickets before `head` that did not go back
  ShelvedArray<Comeback> comebacks_;
  RankedBits went_back_;
  RankedBits is_return_;
};

}  // namespace saunter
