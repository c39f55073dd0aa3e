#include "sampling/walks/usde/usde.hpp"

#include "sampling/walks/makers.hpp"
#include "sampling/walks/metropolis/mhrw.hpp"

namespace saunter {
namespace {

struct FirstVisit {
  AccountKey account;
  std::uint32_t width = 0;
  std::span<const AccountKey> slots;
  std::vector<Profile> profiles;
};

std::optional<FirstVisit> prepare_first_visit(GraphView& graph, AccountKey account) {
  const auto list = graph.neighbours(account);
  const auto own = graph.profile(account);
  if (!list || !own) return std::nullopt;
  FirstVisit first{account, width_of(*own, list->slots), list->slots};
  if (!graph.profiles(list->slots, first.profiles)) return std::nullopt;
  return first;
}

}  // namespace

UsdeWalk::UsdeWalk(const Plan& plan, std::vector<AccountKey> starts, Shelf* shelf)
    : warmup_(plan.tuning.warmup), walkers_(plan, std::move(starts)), dummy_edges_(plan.tuning, shelf) {}

Progress UsdeWalk::advance(GraphView& graph, std::span<Visit> round) {
  std::ranges::fill(round, Visit{});
  Progress progress =
      walkers_.decide(graph, round, [&](const Stance& here, Rng& rng) { return step(graph, here, rng); });
  if (progress == Progress::exhausted) return progress;
  std::vector<AccountKey> awaited_or_ready;
  std::vector<FirstVisit> first_visits;
  for (const Visit& visit : round) {
    if (visit.account == no_account || dummy_edges_.is_visited(visit.account)) continue;
    if (std::ranges::count(awaited_or_ready, visit.account) > 0) continue;
    awaited_or_ready.push_back(visit.account);
    if (auto first = prepare_first_visit(graph, visit.account)) {
      first_visits.push_back(std::move(*first));
    } else {
      progress = Progress::waiting;
    }
  }
  if (progress == Progress::waiting) return progress;
  for (const FirstVisit& first : first_visits) {
    dummy_edges_.visit(first.account, first.width, first.slots, first.profiles, walkers_.rounds() >= warmup_);
  }
  walkers_.commit(round);
  return progress;
}

// Equation 2 in two stages: an MHRW step, and where the stated degrees make that a stay, perhaps a dummy edge.
std::optional<Visit> UsdeWalk::step(GraphView& graph, const Stance& here, Rng& rng) const {
  Inquiry inquiry;
  const auto visit = mhrw_step(graph, here, rng, inquiry);
  if (!visit || inquiry.list) return visit;
  const auto target = dummy_edges_.instead_of_staying(here.account, rng);
  if (!target) return visit;
  auto moved = follow_slot(graph, here, *target);
  if (moved && moved->move == Move::edge) moved->move = Move::dummy;
  return moved;
}

void UsdeWalk::archive(Archive& archive) {
  walkers_.archive(archive);
  dummy_edges_.archive(archive);
}

std::unique_ptr<Walk> make_usde(const WalkSetup& setup) {
  return std::make_unique<UsdeWalk>(setup.plan, setup.starts, setup.shelf);
}

}  // namespace saunter
