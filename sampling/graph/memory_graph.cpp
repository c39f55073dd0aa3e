#include "sampling/graph/memory_graph.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/errors.hpp"
#include "base/random.hpp"

namespace saunter {
namespace {

constexpr std::uint64_t memory_draw_stream = 0xD2A3'0000'0000;
constexpr std::uint32_t most_followers = 100'000'000;

std::int64_t groups_of(std::int64_t size, std::int64_t items) { return items <= size ? 1 : (items + size - 1) / size; }

}  // namespace

ServedGraph::ServedGraph(const Graph& graph) : graph_(graph), accounts_(graph.size()) {
  const auto is_listed = [&](AccountKey account) { return graph.is_listed(account); };
  const bool all_listed = std::ranges::all_of(std::views::iota(std::size_t{0}, size()), is_listed, key_at);
  std::uint32_t slots = 0;
  for (std::size_t index = 0; index < size(); ++index) {
    const AccountKey account = key_at(index);
    const auto serve = [&](Direction direction) {
      const auto list = graph.list(account, direction);
      if (!all_listed) std::ranges::copy_if(list, std::back_inserter(listed_), is_listed);
      slots = static_cast<std::uint32_t>(all_listed ? slots + list.size() : listed_.size());
    };
    const std::uint32_t first = slots;
    serve(Direction::followers);
    const std::uint32_t followers = slots - first;
    if (followers > most_followers) throw UsageError("a run in memory takes accounts of at most 100 million followers");
    serve(Direction::following);
    const bool counted = is_member(graph.state(account));
    const auto degree = graph.stated(account, Direction::followers) + graph.stated(account, Direction::following);
    largest_degree_ = std::max(largest_degree_, degree);
    accounts_[index] = {counted ? degree : 0, first,
                        slots - first,        followers,
                        counted ? 1U : 0U,    static_cast<std::uint32_t>(graph.state(account))};
  }
  slots_ = all_listed && size() > 0 ? graph.slots(key_at(0)).data() : listed_.data();
}

MemoryGraph::MemoryGraph(const ServedGraph& served, const MemoryRules& rules)
    : served_(served), rules_(rules), known_(served.size()), refused_(served.size()) {}

bool MemoryGraph::profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) {
  out.resize(accounts.size());
  std::ranges::transform(accounts, out.begin(), [&](AccountKey account) { return *profile(account); });
  return true;
}

AccountState MemoryGraph::ask_for_list(AccountKey account) {
  if (!is_known(account)) pay_for_profile(account);
  if (const auto state = shown(account).state; state != AccountState::ok) return state;
  if (const auto state = served_.profile(account).state; state != AccountState::ok) {
    if (!refused_[index_of(account)] && !rules_.costs.profile_carries_lists) spent_ += {.queries = 1, .requests = 1};
    refused_[index_of(account)] = true;
    return state;
  }
  if (!rules_.costs.profile_carries_lists) pay_for_list(account);
  known_[index_of(account)] = Known::list;
  return AccountState::ok;
}

void MemoryGraph::pay_for_profile(AccountKey account) {
  known_[index_of(account)] = Known::profile;
  ++spent_.queries;
  ++spent_.records;
  ++unsent_look_ups_;
}

void MemoryGraph::pay_for_list(AccountKey account) {
  const Neighbours list = served_.neighbours(account);
  const auto length = static_cast<std::int64_t>(list.slots.size());
  ++spent_.queries;
  spent_.records += length;
  for (const Direction direction : {Direction::followers, Direction::following}) {
    const std::int64_t entries = direction == Direction::followers ? list.followers : length - list.followers;
    if (entries == 0 && served_.graph().stated(account, direction) == 0) continue;
    spent_.requests += groups_of(rules_.costs.page_size, entries);
  }
  if (!rules_.costs.lists_carry_counts || profiles_are_free_) return;
  for (const AccountKey far : list.slots) learn_profile(far);
}

void MemoryGraph::pay_for_extent() {
  if (!std::exchange(knows_extent_, true)) spent_.requests += rules_.costs.extent_requests;
}

void MemoryGraph::pay_in_full_batches(std::int64_t queries, std::int64_t records, double requests) {
  const double sent = std::ceil(requests - room_in_batches_ - 1e-9);
  room_in_batches_ += sent - requests;
  spent_ += {.queries = queries, .requests = static_cast<std::int64_t>(sent), .records = records};
}

std::optional<AccountKey> MemoryGraph::draw(std::uint64_t number) {
  const CostModel& costs = rules_.costs;
  pay_for_extent();
  while (draws_.size() <= number) {
    if (served_.size() == 0 || (draws_.empty() && probes_ > 100 * served_.size())) {
      throw UsageError("the graph has no account that can be drawn");
    }
    const std::uint64_t position = Rng{rules_.random_seed, memory_draw_stream, probes_++}.below(positions_to_draw());
    const LoggedEvent event = rules_.draws_from_register && !rules_.log.empty()
                                  ? rules_.log[position]
                                  : LoggedEvent{LoggedEvent::Kind::sign_up, key_at(position)};
    const bool is_somebody = event.kind == LoggedEvent::Kind::sign_up;
    if (is_somebody && !probed_.insert(event.account).second) {
      if (served_.profile(event.account).counted) draws_.push_back(event.account);
      continue;
    }
    pay_in_full_batches(1, rules_.draws_from_register ? 0 : 1, 1.0 / costs.probe_batch);
    if (!is_somebody && event.kind != LoggedEvent::Kind::junk_sign_up) continue;
    if (!costs.probes_carry_counts) pay_in_full_batches(1, is_somebody ? 1 : 0, 1.0 / costs.batch_size);
    if (!is_somebody) continue;
    learn_profile(event.account);
    if (served_.profile(event.account).counted) draws_.push_back(event.account);
  }
  return draws_[number];
}

std::optional<std::uint64_t> MemoryGraph::register_size() {
  pay_for_extent();
  return rules_.log.empty() ? served_.size() : rules_.log.size();
}

// Junk has no key, so its look-ups are paid for here.
std::optional<std::vector<AccountKey>> MemoryGraph::entries(const RegisterBlock& block) {
  std::vector<AccountKey> accounts;
  std::int64_t junk = 0;
  for (std::size_t index = 0; index < block.count; ++index) {
    const std::uint64_t position = block.first + index * block.stride;
    const LoggedEvent event =
        rules_.log.empty() ? LoggedEvent{LoggedEvent::Kind::sign_up, key_at(position)} : rules_.log[position];
    if (event.kind == LoggedEvent::Kind::sign_up) accounts.push_back(event.account);
    junk += event.kind == LoggedEvent::Kind::junk_sign_up ? 1 : 0;
  }
  if (!blocks_read_.insert(block).second) return accounts;
  const RegisterCosts& offer = rules_.costs.register_costs;
  const auto count = static_cast<std::int64_t>(block.count);
  spent_ += {.queries = offer.kind == RegisterCosts::Kind::probed ? count : 1,
             .requests = groups_of(offer.page_size, count),
             .records = rules_.log.empty() ? count : 0};
  pay_in_full_batches(junk, 0, static_cast<double>(junk) / rules_.costs.batch_size);
  if (offer.carries_counts) std::ranges::for_each(accounts, [&](AccountKey account) { learn_profile(account); });
  return accounts;
}

const Spending& MemoryGraph::settle() {
  if (unsent_look_ups_ > 0) spent_.requests += groups_of(rules_.costs.batch_size, unsent_look_ups_);
  unsent_look_ups_ = 0;
  profiles_are_free_ = rules_.costs.lists_carry_counts && blocks_read_.empty();
  spent_.money = rules_.costs.price_per_record * spent_.records;
  return spent_;
}

}  // namespace saunter
