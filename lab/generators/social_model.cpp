#include <algorithm>
#include <span>
#include <utility>

#include "lab/generators/models.hpp"

namespace saunter::generators {
namespace {

constexpr double celebrity_share = 0.1;  // of the follows that accounts choose
constexpr std::size_t accounts_per_celebrity = 2000;

// A run of keys.
struct Community {
  std::size_t first = 0;
  std::size_t size = 0;
  double liveliness = 1;
  double label_log_odds = 0;
};

// All that a follow touches of an account, in one cache line.
struct Member {
  float keep = 1;  // with `alias`, a cell of its community's table for Walker's alias method
  AccountKey alias{};
  float fame = 0;  // how likely it is to be followed; 1 is ordinary
  AccountKey last_follower = no_account;
};

void build_alias_table(std::span<Member> members, std::size_t first_key) {
  double total = 0;
  for (const Member& member : members) total += member.fame;
  std::vector<std::size_t> light, heavy;
  for (std::size_t at = 0; at < members.size(); ++at) {
    members[at].keep = static_cast<float>(members[at].fame * static_cast<double>(members.size()) / total);
    members[at].alias = key_at(first_key + at);
    (members[at].keep < 1 ? light : heavy).push_back(at);
  }
  while (!light.empty() && !heavy.empty()) {
    Member& filled = members[light.back()];
    light.pop_back();
    filled.alias = key_at(first_key + heavy.back());
    members[heavy.back()].keep -= 1 - filled.keep;
    if (members[heavy.back()].keep >= 1) continue;
    light.push_back(heavy.back());
    heavy.pop_back();
  }
}

class SocialModel {
 public:
  SocialModel(const SocialShape& shape, Rng& rng) : shape_(shape), rng_(rng), members_(shape.accounts) {
    activity_.reserve(shape.accounts);
    while (activity_.size() < shape.accounts) add_community();
    celebrities_.resize(3 + shape.accounts / accounts_per_celebrity);
    for (AccountKey& celebrity : celebrities_) celebrity = key_at(rng_.below(shape.accounts));
  }

  std::vector<Follow> make_follows() {
    const auto accounts = static_cast<double>(shape_.accounts);
    const double wanted = accounts * shape_.degree / 2;
    // Everyone makes one follow, and the rest are shared out by activity.
    const double scale = (wanted - accounts) / std::accumulate(activity_.begin(), activity_.end(), 0.0);
    follows_.reserve(static_cast<std::size_t>(wanted) + shape_.accounts);
    double due = 0;
    for (const Community& home : communities_) {
      for (std::size_t account = home.first; account < home.first + home.size; ++account) {
        due += 1 + activity_[account] * scale;
        follow_until(due, key_at(account), home);
      }
    }
    return std::move(follows_);
  }

  void add_attributes(Graph& graph) {
    auto& labels = graph.attributes["label"];
    auto& communities = graph.attributes["community"];
    for (const Community& home : communities_) {
      communities.resize(home.first + home.size, static_cast<std::int32_t>(&home - communities_.data()));
      for (std::size_t account = home.first; account < home.first + home.size; ++account) {
        const auto degree = static_cast<double>(graph.slots(key_at(account)).size());
        const double odds = std::exp(home.label_log_odds) * std::sqrt(degree / shape_.degree);
        labels.push_back(rng_.unit() * (1 + odds) < odds ? 1 : 0);
      }
    }
  }

 private:
  void add_community() {
    const double least = std::max(50.0, 4 * shape_.degree);
    const double most = std::clamp(static_cast<double>(shape_.accounts) / 10, 2 * least, std::max(2 * least, 50'000.0));
    Community home{.first = activity_.size()};
    home.size = std::min(round_at_random(rng_, random_power_law(rng_, least, most, 1.8)), shape_.accounts - home.first);
    home.liveliness = std::exp(0.35 * random_normal(rng_));
    home.label_log_odds = -1 + random_normal(rng_);
    const auto members = std::span{members_}.subspan(home.first, home.size);
    for (Member& member : members) {
      // Log-normal, like measured follower counts, and higher for those who follow many.
      const double engagement = random_normal(rng_);
      member.fame = static_cast<float>(std::exp(0.9 * engagement + 1.1 * random_normal(rng_) - 1));
      activity_.push_back(static_cast<float>(home.liveliness * std::exp(1.2 * engagement)));
    }
    build_alias_table(members, home.first);
    communities_.push_back(home);
  }

  // A member of this account's community, in proportion to fame, if the account was drawn uniformly from it.
  AccountKey by_fame(std::size_t account) {
    return rng_.unit() < members_[account].keep ? key_at(account) : members_[account].alias;
  }

  AccountKey earlier_than(AccountKey source, const Community& home) {
    const AccountKey chosen = by_fame(home.first + rng_.below(home.size));
    if (chosen < source) return chosen;
    const std::size_t first = index_of(source) == home.first ? 0 : home.first;
    return key_at(first + rng_.below(index_of(source) - first));
  }

  void follow_until(double due, AccountKey source, const Community& home) {
    members_[index_of(source)].last_follower = source;
    // One follow of an earlier account keeps the graph connected.
    if (index_of(source) > 0) follow(source, earlier_than(source, home));
    // What a very active account of a small graph cannot place is left to the next.
    for (std::size_t tries = shape_.accounts / 2; tries > 0 && static_cast<double>(follows_.size()) + 1 <= due;
         --tries) {
      const double kind = rng_.unit();
      if (kind < celebrity_share) {
        const double rank = kind / celebrity_share;
        follow(source, celebrities_[static_cast<std::size_t>(rank * rank * static_cast<double>(celebrities_.size()))],
               false);
      } else if (rng_.unit() < shape_.mixing) {
        follow(source, by_fame(rng_.below(shape_.accounts)));
      } else {
        follow(source, by_fame(home.first + rng_.below(home.size)));
      }
    }
  }

  void follow(AccountKey source, AccountKey target, bool may_follow_back = true) {
    Member& followed = members_[index_of(target)];
    if (std::exchange(followed.last_follower, source) == source) return;
    follows_.push_back({source, target});
    if (may_follow_back && rng_.unit() * (1 + followed.fame / 10) < shape_.reciprocity) {
      follows_.push_back({target, source});
    }
  }

  SocialShape shape_;
  Rng& rng_;
  LargeVector<Member> members_;
  std::vector<float> activity_;
  std::vector<Community> communities_;
  std::vector<AccountKey> celebrities_;
  std::vector<Follow> follows_;
};

}  // namespace

Graph social(const SocialShape& shape, bool mutual, Rng& rng) {
  SocialModel model{shape, rng};
  Graph graph = numbered(shape.accounts, model.make_follows(), mutual);
  model.add_attributes(graph);
  return graph;
}

}  // namespace saunter::generators
