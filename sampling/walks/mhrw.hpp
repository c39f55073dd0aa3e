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

// The first half of a step of the Metropolis-Hastings random walk. Slots that are counted and not listed are
// self-loops, and propose nobody.
struct MhrwProposal {
  const AccountKey* slot = nullptr;
  std::uint32_t width = 0;
  double draw = 0;

  AccountKey candidate() const { return slot != nullptr ? *slot : no_account; }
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

enum class Ruling : std::uint8_t { not_yet, refused_on_profile, refused_on_list, accepted };

// Accepts with probability min(1, K_i / K_j). The candidate's stated degree is a lower bound on K_j, so the same draw
// often refuses it before its list is paid for.
template <class View>
inline Ruling judge_mhrw(View& graph, const MhrwProposal& proposal) {
  if (proposal.slot == nullptr) return Ruling::refused_on_profile;
  const auto stated = graph.profile(*proposal.slot);
  if (!stated) return Ruling::not_yet;
  if (stated->state != AccountState::ok || proposal.draw * stated->degree >= proposal.width)
    return Ruling::refused_on_profile;
  const auto list = graph.neighbours(*proposal.slot);
  if (!list) return Ruling::not_yet;
  const bool accepted = can_stand_on(*list) && proposal.draw * width_of(*stated, list->slots) < proposal.width;
  return accepted ? Ruling::accepted : Ruling::refused_on_list;
}

inline std::optional<Visit> mhrw_step(GraphView& graph, const Stance& here, Rng& rng, Inquiry& inquiry) {
  MhrwProposal proposal;
  const Ruling ruling = propose_mhrw(graph, here, rng, proposal) ? judge_mhrw(graph, proposal) : Ruling::not_yet;
  if (ruling == Ruling::not_yet) return std::nullopt;
  inquiry = {proposal.candidate(), ruling != Ruling::refused_on_profile};
  return ruling == Ruling::accepted ? Visit{proposal.candidate(), Move::edge} : here.stay();
}

std::unique_ptr<Walk> make_mhrw(const Plan& plan, std::vector<AccountKey> starts);

}  // namespace saunter
