#include "adapters/mock/serving/roster.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "adapters/escaping.hpp"
#include "adapters/mock/serving/json_text.hpp"
#include "base/errors.hpp"
#include "base/random.hpp"
#include "sampling/graph/untidy.hpp"

namespace saunter::simulated {
namespace {

constexpr std::uint64_t long_id_base = 1'200'000'000'000'000'000;
constexpr std::uint64_t long_id_stride = 7'919'000'003;
constexpr std::uint64_t most_lengthened_id = 1'000'000'000;
// Under churn an account may come to follow those that stand this many keys after it.
constexpr std::array<std::size_t, 4> new_follow_distances{7, 101, 1009, 10'007};
// A longer list is filtered once, and not for each of its pages.
constexpr std::size_t long_list = 500;

constexpr std::array<std::string_view, 4> padded_names{R"("Simulated account, of middling fame")",
                                                       R"("A simulated account \u2728")", R"("模拟账户, simulated")",
                                                       R"("Another account that is simulated")"};
constexpr std::string_view padded_description =
    R"("Walks at random, and writes about it. \"Opinions\" are simulated.\nMore at https:\/\/example.org\/about")";

std::shared_ptr<const Graph> made_untidy(std::shared_ptr<const Graph> graph, const Settings& settings) {
  if (settings.untidy == 0) return graph;
  auto copy = std::make_shared<Graph>(*graph);
  make_untidy(*copy, settings.untidy, settings.seed);
  return copy;
}

template <class Columns>
const typename Columns::mapped_type* column_named(const Columns& columns, std::string_view name) {
  const auto found = columns.find(name);
  return found == columns.end() || found->second.empty() ? nullptr : &found->second;
}

}  // namespace

Roster::Roster(std::shared_ptr<const Graph> graph, const Settings& settings)
    : graph_(made_untidy(std::move(graph), settings)),
      settings_(settings),
      labels_(column_named(graph_->attributes, "label")),
      posts_(column_named(graph_->attributes, "posts")),
      descriptions_(column_named(graph_->texts, "description")) {
  if (graph_->size() == 0) throw UsageError("the mock needs a graph with at least one account");
  if ((settings.long_ids || settings.id_spacing > 1) && graph_->id(key_at(graph_->size() - 1)) > most_lengthened_id) {
    throw UsageError("this graph's ids are long already; leave out the mock's options long_ids and sparse_ids");
  }
}

void Roster::advance(Duration elapsed) {
  lie_ = settings_.false_spell.covers(elapsed) ? settings_.false_kind : Lie::none;
  if (settings_.churn == 0) return;
  const double hours = static_cast<double>(elapsed / std::chrono::seconds{1}) / 3600;
  // It levels off at a half, so that a long crawl still has a network.
  const double drift = -std::expm1(-2 * settings_.churn * hours) / 2;
  if (drift <= drift_) return;
  drift_ = drift;
  forget_lists();
}

void Roster::forget_lists() {
  long_lists_.clear();
  directories_.clear();
}

double Roster::chance(Event event, AccountKey account, std::uint64_t other) const {
  return Rng{settings_.seed, index_of(account) << 8 | static_cast<unsigned>(event) | 0x80, other}.unit();
}

std::uint64_t Roster::id(AccountKey account) const {
  const std::uint64_t number = graph_->id(account);
  if (settings_.long_ids) return long_id_base + number * long_id_stride;
  return settings_.id_spacing == 1 ? number : number * settings_.id_spacing + Rng{number}.below(settings_.id_spacing);
}

bool Roster::is_renamed(AccountKey account) const {
  const double share = std::max(drift_ / 2, settings_.renamed);
  return share > 0 && chance(Event::rename, account) < share;
}

AccountKey Roster::namesake(AccountKey account) const {
  const std::size_t other = index_of(account) ^ 1U;
  const bool has_swapped =
      settings_.swapped > 0 && other < graph_->size() && chance(Event::swap, key_at(other / 2)) < settings_.swapped;
  return has_swapped ? key_at(other) : account;
}

std::string Roster::handle(AccountKey account) const {
  JsonText text;
  return (text << (is_renamed(account) ? "r" : "u") << graph_->id(namesake(account))).take();
}

std::optional<AccountKey> Roster::find_id(std::uint64_t id) const {
  const auto account =
      graph_->find(settings_.long_ids ? (id - long_id_base) / long_id_stride : id / settings_.id_spacing);
  return account && this->id(*account) == id ? account : std::nullopt;
}

std::optional<AccountKey> Roster::find_after(char initial, std::string_view handle) const {
  if (handle.size() < 2 || std::tolower(static_cast<unsigned char>(handle[0])) != initial) return std::nullopt;
  if (handle.size() > 2 && handle[1] == '0') return std::nullopt;
  const auto number = parse_whole(handle.substr(1));
  const auto account = number ? graph_->find(*number) : std::nullopt;
  return account ? std::optional{namesake(*account)} : std::nullopt;
}

std::optional<AccountKey> Roster::find_handle(std::string_view handle) const {
  if (const auto account = find_after('u', handle)) return is_renamed(*account) ? std::nullopt : account;
  const auto account = find_after('r', handle);
  return account && is_renamed(*account) ? account : std::nullopt;
}

std::optional<AccountKey> Roster::find_former_handle(std::string_view handle) const {
  const auto account = find_after('u', handle);
  return account && is_renamed(*account) ? account : std::nullopt;
}

std::size_t Roster::first_above(std::uint64_t id) const {
  const auto indexes = std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(graph_->size()));
  const auto found = std::ranges::upper_bound(indexes, id, {}, [&](std::size_t at) { return this->id(key_at(at)); });
  return static_cast<std::size_t>(found - indexes.begin());
}

std::vector<AccountKey> Roster::run_from(std::uint64_t index, std::uint64_t most, StateSet left_out) const {
  std::vector<AccountKey> accounts;
  if (lie_ == Lie::empty_register) return accounts;
  for (; index < graph_->size() && accounts.size() < most; ++index) {
    if (!is(key_at(index), left_out)) accounts.push_back(key_at(index));
  }
  return accounts;
}

std::span<const AccountKey> Roster::all_but(StateSet left_out) const {
  if (lie_ == Lie::empty_register) return {};
  const auto [entry, is_new] = directories_.try_emplace(left_out.bits);
  if (is_new) entry->second = run_from(0, unlimited, left_out);
  return entry->second;
}

AccountState Roster::state(AccountKey account) const {
  if (drift_ > 0 && chance(Event::vanish, account) < drift_ / 4) return AccountState::missing;
  const AccountState given = graph_->state(account);
  if (given != AccountState::ok) return given;
  if (settings_.opted_out > 0 && chance(Event::opt_out, account) < settings_.opted_out) return AccountState::opted_out;
  if (settings_.outside == 0) return given;
  return chance(Event::outside, account) < settings_.outside ? AccountState::outside : given;
}

// Under churn a count follows its list only roughly, as real counts do.
std::uint32_t Roster::count(AccountKey account, Direction direction) const {
  if (lie_ == Lie::zero_counts) return 0;
  const std::uint32_t stated = graph_->stated(account, direction);
  if (drift_ == 0) return stated;
  return stated - static_cast<std::uint32_t>(stated * drift_) +
         static_cast<std::uint32_t>(new_follows(account, direction).size());
}

// Ids rise with the time of signing up, from 2010 to 2024.
WallTime Roster::created_at(AccountKey account) const {
  using namespace std::chrono;
  const auto span = static_cast<std::size_t>(seconds{years{15}}.count());
  return sys_days{year{2010} / 1 / 1} + seconds{static_cast<std::int64_t>(index_of(account) * span / graph_->size())};
}

std::int64_t Roster::posts(AccountKey account) const {
  if (posts_ != nullptr) return (*posts_)[index_of(account)];
  const double zeal = Rng{index_of(account)}.unit();
  return static_cast<std::int64_t>(zeal * zeal * 30 * static_cast<double>(1 + graph_->slots(account).size()));
}

std::string_view Roster::name(AccountKey account) const {
  return settings_.padded ? padded_names[index_of(account) % padded_names.size()] : R"("Account")";
}

std::string Roster::description(AccountKey account) const {
  if (descriptions_ != nullptr) return json_quoted((*descriptions_)[index_of(account)]);
  return std::string{settings_.padded ? padded_description : R"("")"};
}

std::vector<AccountKey> Roster::new_follows(AccountKey owner, Direction direction) const {
  std::vector<AccountKey> added;
  const std::size_t size = graph_->size();
  for (const std::size_t distance : new_follow_distances) {
    if (distance >= size) break;
    const bool outward = direction == Direction::following;
    const AccountKey other = key_at((index_of(owner) + (outward ? distance : size - distance)) % size);
    if (chance(Event::new_follow, outward ? owner : other, distance) >= 2 * drift_) continue;
    if (!std::ranges::binary_search(graph_->list(owner, direction), other)) added.push_back(other);
  }
  return added;
}

std::vector<AccountKey> Roster::current_list(AccountKey owner, Direction direction, StateSet left_out) const {
  std::vector<AccountKey> entries;
  if (drift_ > 0) entries = new_follows(owner, direction);
  for (const AccountKey other : graph_->list(owner, direction)) {
    const auto [source, target] = direction == Direction::following ? Follow{owner, other} : Follow{other, owner};
    if (drift_ == 0 || chance(Event::unfollow, source, index_of(target)) >= drift_) entries.push_back(other);
  }
  std::erase_if(entries, [&](AccountKey other) { return is(other, left_out); });
  return entries;
}

std::span<const AccountKey> Roster::list(AccountKey owner, Direction direction, StateSet left_out) {
  const auto whole = graph_->list(owner, direction);
  if (graph_->states.empty() && drift_ == 0 && settings_.outside == 0 && settings_.opted_out == 0) return whole;
  if (whole.size() < long_list) return short_list_ = current_list(owner, direction, left_out);
  const auto [entry, is_new] = long_lists_.try_emplace({owner, direction, left_out.bits});
  if (is_new) entry->second = current_list(owner, direction, left_out);
  return entry->second;
}

}  // namespace saunter::simulated
