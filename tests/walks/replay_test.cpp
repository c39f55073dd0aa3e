#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <set>

#include "base/random.hpp"
#include "tests/walks/fixtures.hpp"

namespace saunter::walk_tests {
namespace {

class ByteArchive final : public Archive {
 public:
  bool restoring() const override { return restoring_; }
  void rewind() {
    restoring_ = true;
    read_ = 0;
  }
  std::vector<std::byte> bytes;

 private:
  void transfer_bytes(std::span<std::byte> value) override {
    if (restoring_) {
      std::copy_n(bytes.begin() + static_cast<std::ptrdiff_t>(read_), value.size(), value.begin());
      read_ += value.size();
    } else {
      bytes.insert(bytes.end(), value.begin(), value.end());
    }
  }

  bool restoring_ = false;
  std::size_t read_ = 0;
};

ByteArchive saved(Walk& walk) {
  ByteArchive archive;
  walk.archive(archive);
  return archive;
}

// Shows a graph under shuffled keys, and answers only what has been asked for and then delivered.
class SlowGraph final : public GraphView {
 public:
  SlowGraph(GraphView& inner, std::size_t accounts, Rng& rng)
      : inner_(inner), outer_keys_(accounts), inner_keys_(accounts) {
    for (std::size_t index = 0; index < accounts; ++index) {
      outer_keys_[index] = key_at(index);
      std::swap(outer_keys_[index], outer_keys_[rng.below(index + 1)]);
    }
    for (std::size_t index = 0; index < accounts; ++index) inner_keys_[index_of(outer_keys_[index])] = key_at(index);
  }

  std::optional<Profile> profile(AccountKey account) override {
    if (!delivered_.contains({'l', index_of(account)}) && !has('p', index_of(account))) return std::nullopt;
    if (forgotten.contains(account)) return Profile{0, AccountState::forgotten, false};
    return inner_.profile(inner_key(account));
  }
  bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) override {
    out.clear();
    for (const AccountKey account : accounts) {
      if (const auto found = profile(account)) out.push_back(*found);
    }
    return out.size() == accounts.size();
  }
  std::optional<Neighbours> neighbours(AccountKey account) override {
    if (!has('l', index_of(account))) return std::nullopt;
    if (forgotten.contains(account)) return Neighbours{.state = AccountState::forgotten};
    Neighbours list = *inner_.neighbours(inner_key(account));
    auto& slots = lists_[account];
    for (const AccountKey far : list.slots.subspan(slots.size())) slots.push_back(outer_keys_[index_of(far)]);
    list.slots = slots;
    return list;
  }
  std::optional<AccountKey> draw(std::uint64_t place) override {
    bool ready = true;
    for (std::uint64_t earlier = drawn_; earlier <= place; ++earlier) ready = has('d', earlier) && ready;
    if (!ready) return std::nullopt;
    drawn_ = std::max(drawn_, place);
    return outer_keys_[index_of(*inner_.draw(place))];
  }
  void release() override { lists_.clear(); }

  // Returns how many answers were wanted.
  std::size_t deliver(double share, Rng& rng) {
    for (const auto& question : wanted_) {
      if (rng.unit() < share) delivered_.insert(question);
    }
    return std::exchange(wanted_, {}).size();
  }
  AccountKey inner_key(AccountKey account) const {
    return account == no_account ? account : inner_keys_[index_of(account)];
  }

  std::set<AccountKey> forgotten;

 private:
  bool has(char kind, std::uint64_t number) {
    if (delivered_.contains({kind, number})) return true;
    wanted_.insert({kind, number});
    return false;
  }

  GraphView& inner_;
  std::vector<AccountKey> outer_keys_;
  std::vector<AccountKey> inner_keys_;
  std::set<std::pair<char, std::uint64_t>> wanted_;
  std::set<std::pair<char, std::uint64_t>> delivered_;
  std::map<AccountKey, std::vector<AccountKey>> lists_;
  std::uint64_t drawn_ = 0;
};

class Replay : public testing::TestWithParam<Variant> {
 protected:
  Replay() { plan.walkers = 4; }

  std::vector<AccountKey> await_starts() {
    for (;; slow.deliver(0.7, rng)) {
      if (const auto starts = choose_starts(plan, {}, slow)) return *starts;
    }
  }

  // Returns how often the round had to wait.
  std::size_t await_round(Walk& walk) {
    std::size_t waits = 0;
    for (; (progress = walk.advance(slow, round)) == Progress::waiting; ++waits) {
      if (slow.deliver(1, rng) == 0) throw std::logic_error("the walk waits without having asked for anything");
    }
    slow.release();
    return waits;
  }

  Plan plan = GetParam().plan;
  Rng rng{5};
  // Its hubs are long enough for `live` to update their tallies in place.
  Graph graph = generated("social:1500,degree=12,untidy=0.1");
  ServedGraph served{graph};
  MemoryRules rules{paid_counts, no_degree_limit, 3, false};
  MemoryGraph inner{served, rules};
  SlowGraph slow{inner, graph.size(), rng};
  std::vector<Visit> round = std::vector<Visit>(4);
  Progress progress = Progress::stepped;
};

TEST_P(Replay, VisitsDoNotDependOnTimingKeysOrRestarts) {
  MemoryGraph prompt{served, rules};
  const Trace expected = crawl_in_memory(plan, {}, prompt, {.steps = 200}).trace;
  ASSERT_EQ(expected.rounds(), 201U);

  const auto starts = await_starts();
  auto walk = make_walk(plan, starts);
  ByteArchive checkpoint = saved(*walk);
  std::size_t checkpoint_round = 0;
  for (std::size_t number = 0; number < expected.rounds();) {
    if (rng.below(25) == 0) {
      walk = make_walk(plan, starts);
      checkpoint.rewind();
      walk->archive(checkpoint);
      number = checkpoint_round;
    } else if (rng.below(10) == 0) {
      checkpoint = saved(*walk);
      checkpoint_round = number;
    }
    const bool stepped = walk->advance(slow, round) == Progress::stepped;
    slow.release();
    slow.deliver(0.7, rng);
    if (!stepped) continue;
    for (std::size_t walker = 0; walker < plan.walkers; ++walker) {
      ASSERT_EQ(
          (Visit{slow.inner_key(round[walker].account), round[walker].move, slow.inner_key(round[walker].refused)}),
          expected.at(number, walker))
          << "round " << number << ", walker " << walker;
    }
    ++number;
  }
}

TEST_P(Replay, WaitingChangesNothingThatIsSaved) {
  const auto walk = make_walk(plan, await_starts());
  for (int tries = 0; tries < 200; ++tries, slow.deliver(0.7, rng)) {
    const auto before = saved(*walk).bytes;
    if (walk->advance(slow, round) == Progress::waiting) {
      ASSERT_EQ(saved(*walk).bytes, before);
    }
  }
}

TEST_P(Replay, AllWalkersAskAtOnce) {
  plan.walkers = 32;
  round.resize(plan.walkers);
  const auto walk = make_walk(plan, await_starts());
  for (int number = 0; number < 20; ++number) EXPECT_LE(await_round(*walk), 4U);
}

TEST_P(Replay, AWalkerOnAForgottenAccountGoesOn) {
  if (plan.method == Method::uniform) return;  // it stands nowhere
  const auto starts = await_starts();
  auto walk = make_walk(plan, starts);
  // Accounts are forgotten between runs.
  const auto restart = [&] {
    ByteArchive checkpoint = saved(*walk);
    checkpoint.rewind();
    walk = make_walk(plan, starts);
    walk->archive(checkpoint);
  };
  for (int number = 0; number < 30; ++number) await_round(*walk);
  slow.forgotten = {round[0].account, starts[0]};
  restart();
  await_round(*walk);
  EXPECT_EQ(round[0].move, Move::jump);
  for (int number = 0; number < 100; ++number, await_round(*walk)) {
    ASSERT_EQ(progress, Progress::stepped);
    for (const Visit& visit : round) ASSERT_FALSE(slow.forgotten.contains(visit.account));
  }
  for (std::size_t index = 0; index < graph.size(); ++index) slow.forgotten.insert(key_at(index));
  restart();
  await_round(*walk);
  EXPECT_EQ(progress, Progress::exhausted);
}

INSTANTIATE_TEST_SUITE_P(Walks, Replay, testing::ValuesIn(all_variants()), variant_name);

// Counts the profiles that a walk reads.
class CountingGraph final : public GraphView {
 public:
  explicit CountingGraph(GraphView& inner) : inner_(inner) {}

  std::optional<Profile> profile(AccountKey account) override {
    ++reads;
    return inner_.profile(account);
  }
  bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) override {
    reads += accounts.size();
    return inner_.profiles(accounts, out);
  }
  std::optional<Neighbours> neighbours(AccountKey account) override { return inner_.neighbours(account); }
  std::optional<AccountKey> draw(std::uint64_t place) override { return inner_.draw(place); }

  std::size_t reads = 0;

 private:
  GraphView& inner_;
};

TEST(LongList, IsNotReadAgainAtEachStep) {
  const Graph star = generated("star:20000");
  const ServedGraph served{star};
  for (const Variant& variant : all_variants()) {
    MemoryGraph inner{served, {paid_counts}};
    CountingGraph graph{inner};
    const auto walk = make_walk(variant.plan, {key_at(0), key_at(0)});
    std::vector<Visit> round(2);
    for (int number = 0; number < 1000; ++number) ASSERT_EQ(walk->advance(graph, round), Progress::stepped);
    EXPECT_LT(graph.reads, 2 * star.slots(key_at(0)).size()) << variant.name;
  }
}

}  // namespace
}  // namespace saunter::walk_tests
