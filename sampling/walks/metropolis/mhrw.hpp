#pragma once

#include <algorithm>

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

// The first half of a step of the Metropolis-Hastings random walk. Slots that are counted and not listed are
// self-loops, and propose nobody.
struct MhrwProposal {
  const AccountKey* slot = nullptr;
  std::uint32_t width = 0;
  double toss = 0;  // uniform in [0, 1)
};

template <class View>
inline bool propose_mhrw(View& graph, const Stance& here, Rng& rng, MhrwProposal& proposal) {
  const auto own = graph.profile(here.account);
  if (!own) return false;
  const std::uint32_t width = width_of(*own, here.slots);
  const std::uint64_t slot = rng.below(width);
  proposal = {slot < here.slots.size() ? &here.slots[slot] : nullptr, width, rng.unit()};
  __builtin_prefetch(proposal.slot);
  return true;
}

// A proposal is accepted with probability min(1, K_i / K_j). The candidate's stated degree is a lower bound on K_j, so
// the same toss often refuses it before its list is paid for. No branch here: it would be guessed wrong half the time.
inline bool passes_on_profile(const MhrwProposal& proposal, const Profile& stated) {
  return std::min(stated.state == AccountState::ok, proposal.toss * stated.degree < proposal.width);
}

inline bool passes_on_list(const MhrwProposal& proposal, const Profile& stated, const Neighbours& list) {
  return can_stand_on(list) && proposal.toss * width_of(stated, list.slots) < proposal.width;
}

inline std::optional<Visit> mhrw_step(GraphView& graph, const Stance& here, Rng& rng, Inquiry& inquiry) {
  MhrwProposal proposal;
  if (!propose_mhrw(graph, here, rng, proposal)) return std::nullopt;
  if (proposal.slot == nullptr) return here.stay();
  const AccountKey candidate = *proposal.slot;
  const auto stated = graph.profile(candidate);
  if (!stated) return std::nullopt;
  inquiry = {candidate, passes_on_profile(proposal, *stated)};
  if (!inquiry.list) return here.stay();
  const auto list = graph.neighbours(candidate);
  if (!list) return std::nullopt;
  return passes_on_list(proposal, *stated, *list) ? Visit{candidate, Move::edge} : here.stay();
}

}  // namespace saunter
