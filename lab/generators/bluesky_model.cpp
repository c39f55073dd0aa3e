#include <algorithm>
#include <span>
#include <utility>

#include "lab/generators/bluesky_degrees.hpp"
#include "lab/generators/models.hpp"

namespace saunter::generators {
namespace {

// Only the degrees are measured. The rest is our guess at what else makes a real network hard to sample.
constexpr double share_without_ties = 0.1;
constexpr double largest_share_of_accounts = 0.25;  // that one account follows or is followed by, the default aside
constexpr double own_language_share = 0.8;          // of follows
constexpr double follow_back_chance = 0.3;

// Each has a steady share of sign-ups, and one wave of them. Times are shares of all sign-ups.
struct Language {
  double steady, wave_height, wave_time, wave_width, label_odds;
};
constexpr std::array<Language, 5> languages{{{0.55, 1.5, 0.72, 0.08, 0.16},
                                             {0.04, 4.0, 0.42, 0.05, 0.05},
                                             {0.12, 1.2, 0.18, 0.04, 0.1},
                                             {0.06, 0.5, 0.85, 0.03, 0.3},
                                             {0.04, 0.4, 0.08, 0.02, 0.5}}};

std::uint8_t random_language(double time, Rng& rng) {
  std::array<double, languages.size()> ends{};
  std::transform_inclusive_scan(
      languages.begin(), languages.end(), ends.begin(), std::plus{}, [&](const Language& language) {
        return language.steady +
               language.wave_height * std::exp(-std::pow((time - language.wave_time) / language.wave_width, 2) / 2);
      });
  return static_cast<std::uint8_t>(std::ranges::lower_bound(ends, rng.unit() * ends.back()) - ends.begin());
}

struct Ranked {
  double score;
  AccountKey account;
};

// Deals the histogram's quantiles to the accounts in the order of their scores, so even a small graph has its tail.
void deal_degrees(std::vector<Ranked> ranked, std::span<const DegreeBin> bins, std::vector<std::uint32_t>& degrees) {
  std::ranges::sort(ranked, {}, &Ranked::score);
  double total = 0;
  for (const DegreeBin& bin : bins) total += bin.accounts;
  const double largest = std::max(1.0, largest_share_of_accounts * static_cast<double>(degrees.size()));
  double before = 0;
  double lowest = 0;
  auto bin = bins.begin();
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    const double quantile = (static_cast<double>(rank) + 0.5) / static_cast<double>(ranked.size()) * total;
    for (; before + bin->accounts < quantile; ++bin) {
      before += bin->accounts;
      lowest = bin->highest + 1;
    }
    const double degree = lowest + (quantile - before) / bin->accounts * (bin->highest + 1 - lowest);
    degrees[index_of(ranked[rank].account)] =
        static_cast<std::uint32_t>(std::min({degree, 1.0 * bin->highest, largest}));
  }
}

// A configuration model: each follower that an account is due is a stub in its language's pool. The accounts that
// follow most choose first, so what they cannot take twice, the celebrities' stubs, is left to those who follow few.
class BlueskyModel {
 public:
  BlueskyModel(std::size_t accounts, Rng& rng)
      : rng_(rng), members_(accounts), follows_due_(accounts), followed_back_(accounts) {
    std::vector<Ranked> by_following, by_fame;
    std::vector<double> engagement(accounts);
    for (std::size_t index = 1; index < accounts; ++index) {
      const double time = static_cast<double>(index) / static_cast<double>(accounts);
      members_[index].language = random_language(time, rng);
      if (rng.unit() < share_without_ties) continue;
      engagement[index] = random_normal(rng) + 1.2 * (0.5 - time);  // early accounts have had longer
      by_following.push_back({engagement[index] + 0.5 * random_normal(rng), key_at(index)});
    }
    deal_degrees(by_following, bluesky_following, follows_due_);
    for (const auto& [score, account] : by_following) {
      // The histograms count only accounts with a tie, so one that follows nobody has a follower.
      const bool must_be_followed = follows_due_[index_of(account)] == 0;
      by_fame.push_back({must_be_followed ? std::abs(random_normal(rng)) / 2 - 0.3
                                          : engagement[index_of(account)] + 0.5 * random_normal(rng),
                         account});
    }
    std::vector<std::uint32_t> followers(accounts);
    deal_degrees(std::move(by_fame), bluesky_followers, followers);
    for (std::size_t index = 0; index < accounts; ++index) {
      members_[index].followers_due = followers[index];
      auto& pool = pools_[members_[index].language];
      pool.insert(pool.end(), followers[index], key_at(index));
    }
  }

  std::vector<Follow> make_follows() {
    std::vector<AccountKey> sources;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      if (follows_due_[index] > 0) sources.push_back(key_at(index));
    }
    follows_.reserve(std::reduce(follows_due_.begin(), follows_due_.end(), std::size_t{0}));
    const double without_follows = bluesky_following[0].accounts / 26.7e6;
    for (const AccountKey source : sources) {
      if (rng_.unit() >= bluesky_share_following_default / (1 - without_follows)) continue;
      follows_.push_back({source, key_at(0)});
      --follows_due_[index_of(source)];
    }
    std::ranges::stable_sort(sources, std::greater{},
                             [&](AccountKey account) { return follows_due_[index_of(account)]; });
    // A small graph lacks the largest celebrities' stubs. Those who follow most go short, not those who choose last.
    std::size_t stubs = stubs_left();
    for (std::size_t rank = sources.size(); rank-- > 0;) {
      std::uint32_t& due = follows_due_[index_of(sources[rank])];
      due = static_cast<std::uint32_t>(std::min<std::size_t>(due, stubs / (rank + 1)));
      stubs -= due;
    }
    for (const AccountKey source : sources) choose_follows(source);
    return std::move(follows_);
  }

  void add_attributes(Graph& graph) {
    auto& language = graph.attributes["language"];
    auto& labels = graph.attributes["label"];
    auto& posts = graph.attributes["posts"];
    for (std::size_t index = 0; index < members_.size(); ++index) {
      const double size = std::log1p(static_cast<double>(graph.slots(key_at(index)).size()));
      language.push_back(members_[index].language);
      const double odds = languages[members_[index].language].label_odds * std::exp(0.3 * (size - 1.6));
      labels.push_back(rng_.unit() * (1 + odds) < odds ? 1 : 0);
      const double activity = 0.9 * size - 1.6 + 1.3 * random_normal(rng_);
      posts.push_back(static_cast<std::int32_t>(std::min(std::exp(activity), 1e6)));
    }
  }

 private:
  struct Member {
    std::uint32_t followers_due = 0;
    std::uint32_t spent_stubs = 0;  // those in the pool that follows back have used up
    AccountKey last_follower = no_account;
    std::uint8_t language = 0;
  };

  std::size_t stubs_left() const {
    return std::transform_reduce(pools_.begin(), pools_.end(), std::size_t{0}, std::plus{}, std::ranges::size);
  }

  std::vector<AccountKey>& random_pool(const Member& chooser) {
    if (rng_.unit() < own_language_share && !pools_[chooser.language].empty()) return pools_[chooser.language];
    auto* pool = pools_.begin();
    for (std::size_t stub = rng_.below(stubs_left()); pool + 1 != pools_.end() && stub >= pool->size(); ++pool)
      stub -= pool->size();
    return *pool;
  }

  void choose_follows(AccountKey source) {
    Member& chooser = members_[index_of(source)];
    chooser.last_follower = source;
    for (const AccountKey followed : std::exchange(followed_back_[index_of(source)], {}))
      members_[index_of(followed)].last_follower = source;
    std::uint32_t& due = follows_due_[index_of(source)];
    // Most stubs belong to a few accounts, so one that follows very many needs several tries for each.
    for (std::size_t tries = 20 * std::size_t{due}; due > 0 && tries > 0; --tries) {
      std::vector<AccountKey>& pool = random_pool(chooser);
      if (pool.empty()) break;
      AccountKey& stub = pool[rng_.below(pool.size())];
      const AccountKey target = stub;
      Member& followed = members_[index_of(target)];
      const bool is_spent = rng_.below(followed.followers_due + followed.spent_stubs) < followed.spent_stubs;
      if (!is_spent && std::exchange(followed.last_follower, source) == source) continue;
      stub = pool.back();
      pool.pop_back();
      --(is_spent ? followed.spent_stubs : followed.followers_due);
      if (is_spent) continue;
      follows_.push_back({source, target});
      --due;
      if (follows_due_[index_of(target)] == 0 || chooser.followers_due == 0 || rng_.unit() >= follow_back_chance)
        continue;
      follows_.push_back({target, source});
      followed_back_[index_of(target)].push_back(source);
      --follows_due_[index_of(target)];
      --chooser.followers_due;
      ++chooser.spent_stubs;
    }
    due = 0;
  }

  Rng& rng_;
  LargeVector<Member> members_;
  std::vector<std::uint32_t> follows_due_;
  std::vector<std::vector<AccountKey>> followed_back_;
  std::array<std::vector<AccountKey>, languages.size()> pools_;
  std::vector<Follow> follows_;
};

}  // namespace

Graph bluesky(std::size_t accounts, bool mutual, Rng& rng) {
  BlueskyModel model{accounts, rng};
  Graph graph = numbered(accounts, model.make_follows(), mutual);
  model.add_attributes(graph);
  return graph;
}

}  // namespace saunter::generators
