#include "sampling/walks/usde/dummy_edges.hpp"

#include <algorithm>

namespace saunter {

template <class Each>
void DummyEdges::each_taken(std::size_t record, Each each) const {
  const Ticket end = record + 1 < visited_.size() ? first_taken_[record + 1] : head();
  for (Ticket ticket = first_taken_[record]; ticket < end; ++ticket) {
    const double probability = probability_of(ticket, visited_[record]);
    if (probability > 0 && each(ticket, probability)) return;
  }
}

template <class Each>
void DummyEdges::each_given(Ticket last_held, Each each) const {
  for (Ticket ticket = last_held; ticket != none; ticket = held_before(ticket)) {
    if (ticket >= head()) continue;
    const auto later = std::ranges::upper_bound(first_taken_, ticket) - first_taken_.begin();
    const Visited& taker = visited_[static_cast<std::size_t>(later) - 1];
    const double probability = probability_of(ticket, taker);
    if (probability > 0 && each(DummyEdge{taker.account, probability})) return;
  }
}

void DummyEdges::visit(AccountKey account, std::uint32_t width, std::span<const AccountKey> slots,
                       std::span<const Profile> profiles, bool past_warmup) {
  double stay = 1;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    if (profiles[slot].state != AccountState::ok) continue;
    const std::uint32_t degree = std::max(profiles[slot].degree, 1U);
    stay -= 1.0 / std::max(degree, width);
    if (degree < width && !is_visited(slots[slot])) raise_bound(slots[slot], 1.0 / degree - 1.0 / width);
  }
  stay = std::max(stay, 0.0);
  double given = 0;
  each_given(standing_of(account), [&](const DummyEdge& edge) {
    given += edge.probability;
    return false;
  });
  const double left = std::max(stay - given, 0.0);
  const auto share = static_cast<float>(left / gamma_);
  first_taken_.push_back(head());
  visited_.push_back({account, standing_of(account), share, static_cast<float>(stay),
                      static_cast<float>(given > stay ? stay / given : 1)});
  standing_for(account) = visited_mark + static_cast<std::uint32_t>(visited_.size() - 1);
  if (past_warmup && left > delta_) add_edges(share);
}

std::uint32_t& DummyEdges::standing_for(AccountKey account) {
  if (index_of(account) >= standings_.size()) standings_.resize(index_of(account) + 1, none);
  return standings_[index_of(account)];
}

DummyEdges::Ticket DummyEdges::enqueue(Entry entry, bool is_return) {
  const Ticket ticket = is_return_.size();
  is_return_.push_back(is_return);
  queue_.push_back(entry);
  standing_for(entry.account) = ticket;
  return ticket;
}

void DummyEdges::raise_bound(AccountKey account, double amount) {
  const Ticket held = standing_of(account);
  if (held != none && held >= head()) {
    queue_[held - head()].amount += static_cast<float>(amount);
  } else if (is_return_.size() < visited_mark) {
    const Ticket ticket = enqueue({account, static_cast<float>(amount)}, false);
    if (held != none) comebacks_.push_back({ticket, held});
  }
}

// Those that go back wait for the next batch. Once the tickets have run out, the queue drains.
void DummyEdges::add_edges(float share) {
  const Ticket end = is_return_.size();
  for (std::size_t ahead = 0; ahead < std::min<std::size_t>(gamma_, queue_.size()); ++ahead) {
    __builtin_prefetch(&standings_[index_of(queue_[ahead].account)]);
  }
  for (std::uint32_t added = 0; added < gamma_ && head() < end;) {
    const auto [account, bound] = queue_.front();
    queue_.pop_front();
    const bool eligible = !is_visited(account);
    const bool goes_back = eligible && bound > share && is_return_.size() < visited_mark;
    went_back_.push_back(goes_back);
    if (goes_back) {
      enqueue({account, bound - share}, true);
    } else {
      ended_.push_back({account, eligible ? std::min(bound, share) : 0});
    }
    added += eligible ? 1 : 0;
  }
}

double DummyEdges::scale_of(AccountKey account) const {
  return is_visited(account) ? visited_[standing_of(account) - visited_mark].scale : 1;
}

double DummyEdges::probability_of(Ticket ticket, const Visited& taker) const {
  return went_back_[ticket] ? taker.share : ended_[ticket - went_back_.rank(ticket)].amount;
}

AccountKey DummyEdges::holder_of(Ticket ticket) const {
  while (ticket < head() && went_back_[ticket]) ticket = is_return_.select(went_back_.rank(ticket));
  return ticket < head() ? ended_[ticket - went_back_.rank(ticket)].account : queue_[ticket - head()].account;
}

DummyEdges::Ticket DummyEdges::held_before(Ticket ticket) const {
  if (is_return_[ticket]) return went_back_.select(is_return_.rank(ticket));
  const auto comeback = comebacks_.first_not([&](const Comeback& other) { return other.ticket < ticket; });
  return comeback && comeback->ticket == ticket ? comeback->earlier : none;
}

std::optional<AccountKey> DummyEdges::instead_of_staying(AccountKey account, Rng& rng) const {
  const std::size_t record = standing_of(account) - visited_mark;
  double point = rng.unit() * visited_[record].mhrw_stay;
  std::optional<AccountKey> target;
  each_taken(record, [&](Ticket ticket, double probability) {
    point -= probability;
    if (point < 0) target = holder_of(ticket);
    return target.has_value();
  });
  if (target) return rng.unit() < scale_of(*target) ? target : std::nullopt;
  each_given(visited_[record].last_held, [&](const DummyEdge& edge) {
    point -= edge.probability * visited_[record].scale;
    if (point < 0) target = edge.far;
    return target.has_value();
  });
  return target;
}

double DummyEdges::bound(AccountKey account) const {
  const Ticket held = standing_of(account);
  return held < visited_mark && held >= head() ? queue_[held - head()].amount : 0;
}

double DummyEdges::stay_probability(AccountKey account) const {
  double stay = visited_[standing_of(account) - visited_mark].mhrw_stay;
  for (const DummyEdge& edge : edges(account)) stay -= edge.probability;
  return stay;
}

std::vector<DummyEdge> DummyEdges::edges(AccountKey account) const {
  std::vector<DummyEdge> found = edges_made_to(account);
  if (!is_visited(account)) return found;
  each_taken(standing_of(account) - visited_mark, [&](Ticket ticket, double probability) {
    const AccountKey far = holder_of(ticket);
    found.push_back({far, probability * scale_of(far)});
    return false;
  });
  return found;
}

std::vector<DummyEdge> DummyEdges::edges_made_to(AccountKey account) const {
  std::vector<DummyEdge> found;
  const double scale = scale_of(account);
  const Ticket last_held =
      is_visited(account) ? visited_[standing_of(account) - visited_mark].last_held : standing_of(account);
  each_given(last_held, [&](const DummyEdge& edge) {
    found.push_back({edge.far, edge.probability * scale});
    return false;
  });
  return found;
}

void DummyEdges::archive(Archive& archive) {
  archive(standings_, first_taken_, visited_, queue_);
  ended_.archive(archive);
  comebacks_.archive(archive);
  went_back_.archive(archive);
  is_return_.archive(archive);
}

}  // namespace saunter
