#include "sampling/walks/metropolis/believed_degrees.hpp"

#include <limits>

namespace saunter {
namespace {

constexpr std::size_t most_tally_bytes = std::size_t{32} << 20;
constexpr std::size_t least_slots_to_index = 256;

double degree_to_believe(const Profile& profile) {
  return profile.state == AccountState::ok ? std::max(profile.degree, 1U) : std::numeric_limits<double>::infinity();
}

}  // namespace

BelievedDegrees::BelievedDegrees(const Plan& plan)
    : source_(!plan.tuning.cost_reduction || plan.lists_carry_counts ? Source::stated
              : plan.tuning.known_degrees == KnownDegrees::live      ? Source::live
                                                                     : Source::epochs),
      beta_(plan.method == Method::beta_mhrw ? plan.tuning.beta : 0),
      known_(plan) {}

std::optional<double> BelievedDegrees::degree(GraphView& graph, AccountKey account) const {
  if (source_ == Source::epochs && !known_.knew_before_this_epoch(account)) return stand_in_;
  if (source_ == Source::live && !known_.knows(account)) return stand_in_;
  const auto profile = graph.profile(account);
  if (!profile) return std::nullopt;
  return degree_to_believe(*profile);
}

const DegreeTally* BelievedDegrees::tally(GraphView& graph, AccountKey account, std::span<const AccountKey> slots) {
  auto& cached = tallies_[account];
  if (cached && catch_up(graph, *cached)) return &cached->tally;
  auto fresh = count(graph, slots);
  if (!fresh) return nullptr;
  if (!cached) cached_bytes_ += 128 + 16 * fresh->tally.bins() + 4 * fresh->sorted_slots.size();
  cached = std::move(fresh);
  return &cached->tally;
}

std::unique_ptr<BelievedDegrees::Cached> BelievedDegrees::count(GraphView& graph,
                                                                std::span<const AccountKey> slots) const {
  std::vector<double> degrees(slots.size());
  if (source_ == Source::stated) {
    std::vector<Profile> profiles;
    if (!graph.profiles(slots, profiles)) return nullptr;
    std::ranges::transform(profiles, degrees.begin(), degree_to_believe);
  } else {
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      const auto believed = degree(graph, slots[slot]);
      if (!believed) return nullptr;
      degrees[slot] = *believed;
    }
  }
  auto cached = std::make_unique<Cached>(Cached{DegreeTally{std::move(degrees), beta_}, news_.size()});
  if (source_ == Source::live && slots.size() >= least_slots_to_index) {
    cached->sorted_slots.assign(slots.begin(), slots.end());
    std::ranges::sort(cached->sorted_slots);
  }
  return cached;
}

// False if the list is better counted afresh.
bool BelievedDegrees::catch_up(GraphView& graph, Cached& cached) const {
  if (news_.size() - cached.news_read > cached.sorted_slots.size()) return false;
  for (; cached.news_read < news_.size(); ++cached.news_read) {
    const AccountKey learnt = news_[cached.news_read];
    const auto slots = std::ranges::equal_range(cached.sorted_slots, learnt).size();
    if (slots == 0) continue;
    const auto believed = degree(graph, learnt);
    if (!believed) return false;
    cached.tally.move(static_cast<std::uint32_t>(slots), stand_in_, *believed);
  }
  return true;
}

void BelievedDegrees::learn(const Inquiry& inquiry) {
  if (inquiry.account == no_account || (has_begun() && source_ == Source::stated)) return;
  if (known_.learn(inquiry) && source_ == Source::live && has_begun()) news_.push_back(inquiry.account);
}

void BelievedDegrees::begin(double stand_in) {
  stand_in_ = stand_in;
  known_.begin_epoch();
}

void BelievedDegrees::end_round() {
  if (source_ == Source::epochs && has_begun() && known_.queries_have_doubled()) {
    known_.begin_epoch();
    drop_tallies();
  }
  if (cached_bytes_ > most_tally_bytes) drop_tallies();
}

void BelievedDegrees::drop_tallies() {
  tallies_.clear();
  cached_bytes_ = 0;
  news_.clear();
}

void BelievedDegrees::archive(Archive& archive) {
  known_.archive(archive);
  archive(stand_in_);
  if (archive.restoring()) drop_tallies();
}

}  // namespace saunter
