#include "sampling/walks/balanced.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include "sampling/random.hpp"
#include "sampling/walks/wheel.hpp"

namespace saunter {
namespace {

class BalancedWalk final : public Walk {
 public:
  BalancedWalk(const Plan& plan, std::vector<AccountKey> starts) : plan_(plan), starts_(std::move(starts)) {
    for (const AccountKey start : starts_) walkers_.push_back({start, no_account});
  }

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    if (cached_arcs_ > most_cached_arcs) drop_idle_wheels();
    bool ready = true;
    for (std::size_t walker = 0; walker < walkers_.size(); ++walker) {
      const auto visit = step(graph, walker);
      ready = ready && visit;
      if (visit) round[walker] = *visit;
    }
    if (!ready) return Progress::waiting;
    if (std::ranges::any_of(round, [](const Visit& visit) { return visit.account == no_account; })) {
      return Progress::exhausted;
    }
    for (std::size_t walker = 0; walker < walkers_.size(); ++walker) {
      const Visit& visit = round[walker];
      walkers_[walker] = {visit.account, visit.move == Move::edge ? walkers_[walker].account : visit.refused};
    }
    ++round_;
    return Progress::stepped;
  }

  void archive(Archive& archive) override { archive(round_, walkers_, starts_); }

 private:
  static constexpr std::size_t most_cached_arcs = 4'000'000;
  static constexpr std::size_t arcs_worth_of_overhead = 12;

  struct Walker {
    AccountKey account;
    AccountKey entry;  // where it came from, or the account that has just refused it
  };

  // Empty while the graph answers "not yet".
  std::optional<Visit> step(GraphView& graph, std::size_t index) {
    const Walker& walker = walkers_[index];
    const auto here = wheel_of(graph, walker.account);
    if (!here) return std::nullopt;
    if (*here == nullptr) return escape(graph, index);
    if (round_ == 0) return Visit{walker.account, Move::start};

    Rng rng{plan_.random_seed, index, round_};
    const AccountKey next = (*here)->exit(walker.entry, rng);
    if (next == no_account) return Visit{walker.account, Move::stay};
    const auto there = wheel_of(graph, next);
    if (!there) return std::nullopt;
    return *there == nullptr ? Visit{walker.account, Move::stay, next} : Visit{next, Move::edge};
  }

  // The account under this walker has been forgotten. The visit has no account if there is nowhere left to stand.
  std::optional<Visit> escape(GraphView& graph, std::size_t index) {
    std::vector<AccountKey> refuges{walkers_[index].entry, starts_[index]};
    for (const Walker& other : walkers_) refuges.push_back(other.account);
    for (const AccountKey refuge : refuges) {
      if (refuge == no_account) continue;
      const auto wheel = wheel_of(graph, refuge);
      if (!wheel) return std::nullopt;
      if (*wheel != nullptr) return Visit{refuge, round_ == 0 ? Move::start : Move::jump};
    }
    return Visit{};
  }

  // Empty while the graph answers "not yet", and null for a dead end. The wheel lasts until the next call.
  std::optional<const Wheel*> wheel_of(GraphView& graph, AccountKey account) {
    if (const auto found = wheels_.find(account); found != wheels_.end()) return &found->second;
    const auto neighbours = graph.neighbours(account);
    if (!neighbours) return std::nullopt;
    if (neighbours->state != AccountState::ok) return nullptr;
    const auto own = graph.profile(account);
    if (!graph.profiles(neighbours->slots, profiles_) || !own) return std::nullopt;
    const Wheel& wheel =
        wheels_.try_emplace(account, plan_.slot_weight, *own, neighbours->slots, profiles_).first->second;
    cached_arcs_ += wheel.size() + arcs_worth_of_overhead;
    return &wheel;
  }

  // Keeps the largest wheels, which are revisited most and are the dearest to build again.
  void drop_idle_wheels() {
    for (std::size_t least = 64; cached_arcs_ > most_cached_arcs / 2 && wheels_.size() > 1; least *= 2) {
      boost::unordered::erase_if(wheels_, [&](const auto& entry) {
        if (entry.second.size() >= least) return false;
        cached_arcs_ -= entry.second.size() + arcs_worth_of_overhead;
        return true;
      });
    }
  }

  Plan plan_;
  std::vector<AccountKey> starts_;
  std::vector<Walker> walkers_;
  std::uint64_t round_ = 0;

  boost::unordered_flat_map<AccountKey, Wheel> wheels_;
  std::size_t cached_arcs_ = 0;
  std::vector<Profile> profiles_;
};

}  // namespace

std::unique_ptr<Walk> make_balanced_walk(const Plan& plan, std::vector<AccountKey> starts) {
  return std::make_unique<BalancedWalk>(plan, std::move(starts));
}

}  // namespace saunter
