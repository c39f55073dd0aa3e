#pragma once

#include <algorithm>
#include <memory>

#include "sampling/walks/lockstep.hpp"

namespace saunter {

// K: an account's stated degree or the length of its list, whichever is larger.
inline std::uint32_t width_of(const Profile& profile, std::span<const AccountKey> slots) {
  return std::max(profile.degree, static_cast<std::uint32_t>(slots.size()));
}

// Whom a step asked the graph about.
struct Inquiry {
  AccountKey account = no_account;
  bool list = false;  // or only the profile
};

// Moves to the candidate with probability min(1, K_i / K_j). Its stated degree is a lower bound on K_j, so the same
// draw often refuses it before its list is paid for.
inline std::optional<Visit> metropolis_move(GraphView& graph, const Stance& here, std::uint32_t width, double draw,
                                            Inquiry& inquiry) {
  const auto stated = graph.profile(inquiry.account);
  if (!stated) return std::nullopt;
  if (stated->state != AccountState::ok || draw * stated->degree >= width) return here.stay();
  inquiry.list = true;
  const auto list = graph.neighbours(inquiry.account);
  if (!list) return std::nullopt;
  if (!can_stand_on(*list) || draw * width_of(*stated, list->slots) >= width) return here.stay();
  return Visit{inquiry.account, Move::edge};
}

// One step of the Metropolis-Hastings random walk. Slots that are counted and not listed are self-loops.
inline std::optional<Visit> mhrw_step(GraphView& graph, const Stance& here, Rng& rng, Inquiry& inquiry) {
  const auto own = graph.profile(here.account);
  if (!own) return std::nullopt;
  const std::uint32_t width = width_of(*own, here.slots);
  const std::uint64_t slot = rng.below(width);
  if (slot >= here.slots.size()) return here.stay();
  inquiry = {here.slots[slot]};
  return metropolis_move(graph, here, width, rng.unit(), inquiry);
}

std::unique_ptr<Walk> make_mhrw(const Plan& plan, std::vector<AccountKey> starts);

}  // namespace saunter
