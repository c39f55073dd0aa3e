#include "daemon/fetch/jobs/canaries.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "daemon/fetch/jobs/paging.hpp"
#include "daemon/fetch/needs.hpp"

namespace saunter {
namespace {

constexpr std::int64_t short_canary = 20;
constexpr Surprise canary_fails{Surprise::Level::gross};

class Canary : public Job {
 public:
  Canary(FetchState& state, Question asked, std::string_view route) : Job(state, std::move(asked)), route_(route) {
    role = Role::canary;
  }

  Lane lane() const override { return {route_, question.kind.index()}; }
  bool take(Answer /*answer*/, const Receipt& /*receipt*/) override { return true; }

 protected:
  // Whether all those that the cache knows with follows now show none.
  bool have_lost_their_counts(std::span<const AccountRecord> records) const {
    std::vector<AccountRecord> known;
    for (const AccountRecord& record : records) {
      const auto key = record.counts ? state_.cache.find(record.id) : std::nullopt;
      if (key && state_.cache.graph().profile(*key).value_or(Profile{}).degree > 0) known.push_back(record);
    }
    return !known.empty() && has_blank_counts(known);
  }

 private:
  std::string_view route_;
};

// For look-ups and for probes.
class BatchCanary final : public Canary {
 public:
  using Canary::Canary;

  void prepare(std::int64_t most_records) override {
    const auto cut = [&](auto& items, std::size_t batch) {
      items.resize(std::min({items.size(), batch, static_cast<std::size_t>(most_records)}));
    };
    if (auto* look_up = std::get_if<LookUp>(&question.kind)) cut(look_up->accounts, state_.traits().costs.batch_size);
    if (auto* probe = std::get_if<Probe>(&question.kind)) cut(probe->positions, state_.traits().costs.probe_batch);
  }

  // A few may really be gone.
  Surprise assess(const Answer& answer) const override {
    const auto& found = std::get<Profiles>(answer);
    const CostModel& costs = state_.traits().costs;
    const bool with_counts = question.is<LookUp>() || costs.probes_carry_counts;
    const auto gone = std::ranges::count_if(found.accounts, [&](const AccountRecord& record) {
      return with_counts ? !has_follows(record) : record.state != AccountState::ok;
    });
    if (5 * gone > std::ssize(found.accounts) || (with_counts && has_blank_counts(found.accounts))) return canary_fails;
    const bool has_lists = costs.profile_carries_lists && found.accounts.at(0).state == AccountState::ok;
    return has_lists && surprise_at_whole_lists(found).level == Surprise::Level::gross ? canary_fails : Surprise{};
  }

  bool take(Answer answer, const Receipt& /*receipt*/) override {
    state_.cache.honour_opt_outs(std::get<Profiles>(answer).accounts);
    return true;
  }
};

class RegisterCanary final : public Canary {
 public:
  using Canary::Canary;

  Surprise assess(const Answer& answer) const override {
    const auto& page = std::get<RegisterPage>(answer);
    return page.is_blank || have_lost_their_counts(page.accounts) ? canary_fails : Surprise{};
  }
};

// Pages through a list until it has seen `wanted` entries.
class ListCanary final : public Canary {
 public:
  ListCanary(FetchState& state, AccountKey owner, const ListPage& asked, std::int64_t wanted)
      : Canary(state, {asked}, asked.name()), owner_(owner), wanted_(wanted) {}

  bool is_moot() const override { return state_.cache.graph().is_anonymous(owner_); }

  void prepare(std::int64_t most_records) override {
    std::int64_t limit = state_.traits().costs.page_size;
    if (state_.traits().resizable_pages) limit = std::min({limit, most_records, wanted_ - seen_});
    std::get<ListPage>(question.kind).limit = static_cast<std::uint32_t>(limit);
  }

  Surprise assess(const Answer& answer) const override {
    const auto& page = std::get<Page>(answer);
    const bool ends = !page.next || page.next == question.cursor;
    return (ends && seen_ + entries_of(page) < wanted_) || have_lost_their_counts(page.accounts) ? canary_fails
                                                                                                 : Surprise{};
  }

  bool take(Answer answer, const Receipt& /*receipt*/) override {
    const auto& page = std::get<Page>(answer);
    state_.cache.honour_opt_outs(page.accounts);
    seen_ += entries_of(page);
    question.cursor = page.next.value_or("");
    return seen_ >= wanted_;
  }

  void give_up(AccountState state, const Receipt& receipt) override {
    state_.cache.put_profile(owner_, {.state = state}, receipt.now.wall);
  }

 private:
  AccountKey owner_;
  std::int64_t wanted_;
  std::int64_t seen_ = 0;
};

std::vector<Subject> proven_accounts(FetchState& state, std::int64_t strength, std::uint64_t choice) {
  std::vector<Subject> accounts;
  for (const AccountKey key :
       state.cache.proven_profiles(static_cast<std::size_t>(std::max<std::int64_t>(strength, 1)), choice)) {
    const StoredAccount account = state.cache.account(key);
    accounts.push_back({account.id, account.handle});
  }
  return accounts;
}

}  // namespace

std::unique_ptr<Job> profile_canary(FetchState& state, std::int64_t strength, std::uint64_t choice) {
  const LookUp known{proven_accounts(state, strength, choice), false};
  return known.accounts.empty() ? nullptr : std::make_unique<BatchCanary>(state, Question{known}, "profiles");
}

std::unique_ptr<Job> probe_canary(FetchState& state, std::int64_t strength, std::uint64_t choice) {
  Probe known;
  if (state.traits().positions_are_ids) {
    for (const Subject& account : proven_accounts(state, strength, choice))
      known.positions.push_back(parse_whole(account.id).value_or(0));
  } else if (const auto places = state.cache.proven_places(false); !places.empty()) {
    known.positions = {places[choice % places.size()].first};
  }
  return known.positions.empty() ? nullptr : std::make_unique<BatchCanary>(state, Question{known}, "probes");
}

std::unique_ptr<Job> register_canary(FetchState& state, std::uint64_t choice) {
  const auto places = state.cache.proven_places(true);
  // Something follows the start of any register.
  const RegisterBlock known = places.empty() ? RegisterBlock{0, 1} : places[choice % places.size()];
  return std::make_unique<RegisterCanary>(state, Question{ReadRegister{known.first, known.count}}, "register");
}

std::unique_ptr<Job> list_canary(FetchState& state, Direction direction, std::int64_t strength) {
  auto lists = state.cache.proven_lists(direction);
  // One whose entries truly have no counts would pass while the server shows none for anybody.
  std::erase_if(lists, [&](const auto& list) {
    CachedGraph& graph = state.cache.graph();
    const auto has_counts = [&](AccountKey entry) { return graph.profile(entry).value_or(Profile{}).degree > 0; };
    return state.traits().costs.lists_carry_counts && strength > 0 && list.second.length <= short_canary &&
           std::ranges::none_of(graph.listed_so_far(list.first, direction), has_counts);
  });
  if (lists.empty()) return nullptr;
  // The shortest whole list that is long enough, or else the longest.
  const auto rank = [&](const auto& list) {
    const auto& [owner, known] = list;
    return std::tuple{!known.outcome, state.spent_canaries.contains({owner, direction}), known.length < strength,
                      std::abs(known.length - strength)};
  };
  const auto best = std::ranges::min(lists, {}, rank);
  if (state.spent_canaries.contains({best.first, direction}))
    std::erase_if(state.spent_canaries, [&](const auto& spent) { return spent.second == direction; });
  const auto& [owner, known] = best;
  state.spent_canaries.insert({owner, direction});
  const StoredAccount account = state.cache.account(owner);
  const std::int64_t stated = direction == Direction::followers ? account.counts.followers : account.counts.following;
  // A tenth may have left since.
  const std::int64_t wanted = std::min(known.length - known.length / 10, strength == 0 ? 1 : 4 * strength + 20);
  return std::make_unique<ListCanary>(state, owner, ListPage{{account.id, account.handle}, direction, 1, stated},
                                      wanted);
}

Need need_canaries() {
  return [](JobList& list) {
    if (auto canary = profile_canary(list.state, 0, 0)) list.jobs.push_back(std::move(canary));
    if (list.state.traits().costs.profile_carries_lists) return;
    for (const Direction direction : {Direction::followers, Direction::following}) {
      if (auto canary = list_canary(list.state, direction, 0)) list.jobs.push_back(std::move(canary));
    }
  };
}

}  // namespace saunter
