#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>

#include "sampling/walks/metropolis/degree_tally.hpp"
#include "sampling/walks/metropolis/known_accounts.hpp"

namespace saunter {

// The degrees that proposals are made with: the stated ones or, under cost reduction, a stand-in for those not known.
// Any such function leaves the uniform distribution in place, for as long as it does not change.
class BelievedDegrees {
 public:
  explicit BelievedDegrees(const Plan& plan);

  std::optional<double> degree(GraphView& graph, AccountKey account) const;
  // Null while the graph is being asked. It lasts until `end_round`.
  const DegreeTally* tally(GraphView& graph, AccountKey account, std::span<const AccountKey> slots);

  void learn(const Inquiry& inquiry);
  void begin(double stand_in);
  void end_round();
  bool has_begun() const { return stand_in_ > 0; }
  std::int64_t queries() const { return known_.queries(); }
  void archive(Archive& archive);

 private:
  enum class Source : std::uint8_t { stated, epochs, live };

  struct Cached {
    DegreeTally tally;
    std::size_t news_read = 0;
    std::vector<AccountKey> sorted_slots;  // of a long list under `live`, to find the slots of what has been learnt
  };

  std::unique_ptr<Cached> count(GraphView& graph, std::span<const AccountKey> slots) const;
  bool catch_up(GraphView& graph, Cached& cached) const;
  void drop_tallies();

  Source source_;
  double beta_;
  KnownAccounts known_;
  double stand_in_ = 0;

  // Derived, and so not archived.
  boost::unordered_flat_map<AccountKey, std::unique_ptr<Cached>> tallies_;
  std::size_t cached_bytes_ = 0;
  std::vector<AccountKey> news_;  // learnt under `live` since the tallies were last dropped
};

}  // namespace saunter
