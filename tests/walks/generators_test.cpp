#include "lab/generators/generators.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/errors.hpp"

namespace saunter::generator_tests {
namespace {

Graph generated(const std::string& name) { return *generate_graph(name, false); }

std::size_t reachable_accounts(const Graph& graph) {
  std::vector<AccountKey> found{key_at(0)};
  std::vector<bool> seen(graph.size());
  seen[0] = true;
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const AccountKey other : graph.slots(found[at])) {
      if (!seen[index_of(other)]) found.push_back(other);
      seen[index_of(other)] = true;
    }
  }
  return found.size();
}

std::vector<AccountKey> all_slots(const Graph& graph) {
  return {graph.slots(key_at(0)).data(), std::to_address(graph.slots(key_at(graph.size() - 1)).end())};
}

double follower_count(const Graph& graph, std::size_t at) {
  return static_cast<double>(graph.list(key_at(at), Direction::followers).size());
}

template <class Value>
double mean_over(std::size_t first, std::size_t end, Value value) {
  double total = 0;
  for (std::size_t at = first; at < end; ++at) total += value(at);
  return total / static_cast<double>(end - first);
}

// The share of follows of which this holds.
template <class Test>
double share_of_follows(const Graph& graph, Test test) {
  const auto passing = [&](std::size_t at) {
    return static_cast<double>(std::ranges::count_if(graph.list(key_at(at), Direction::following),
                                                     [&](AccountKey target) { return test(key_at(at), target); }));
  };
  return mean_over(0, graph.size(), passing) /
         mean_over(0, graph.size(), [&](std::size_t at) { return follower_count(graph, at); });
}

double returned_share(const Graph& graph) {
  return share_of_follows(graph, [&](AccountKey source, AccountKey target) {
    return std::ranges::binary_search(graph.list(source, Direction::followers), target);
  });
}

TEST(Generators, EveryGraphIsConnectedAndNumberedFromOne) {
  for (const std::string model : {"ba:", "powerlaw:", "barbell:", "social:", "star:"}) {
    for (const std::size_t size : {2, 3, 7, 51, 2000}) {
      SCOPED_TRACE(model + std::to_string(size));
      const Graph graph = generated(model + std::to_string(size));
      EXPECT_EQ(reachable_accounts(graph), size);
      EXPECT_EQ(graph.id(key_at(size - 1)), size);
      EXPECT_TRUE(model == "social:" || returned_share(graph) == 1);
    }
  }
  for (const char* sparse : {"powerlaw:2000,degree=1", "barbell:2000,degree=1", "social:2000,degree=2,mixing=0"}) {
    EXPECT_EQ(reachable_accounts(generated(sparse)), 2000) << sparse;
  }
}

TEST(Generators, TheSeedDecidesTheGraph) {
  for (const std::string name : {"ba:500", "powerlaw:500", "barbell:500", "social:500"}) {
    EXPECT_EQ(all_slots(generated(name)), all_slots(generated(name + ",seed=1,untidy=0.5")));
    EXPECT_NE(all_slots(generated(name)), all_slots(generated(name + ",seed=2")));
  }
}

TEST(Generators, BarabasiAlbertHasItsKnownDegrees) {
  const Graph graph = generated("ba:20000,m=3");
  EXPECT_EQ(all_slots(graph).size(), 4 * (3 * 20'000 - 6));
  // P(degree >= k) = m (m + 1) / (k (k + 1)).
  for (const double k : {4.0, 10.0, 30.0}) {
    const double share = mean_over(0, 20'000, [&](std::size_t at) { return follower_count(graph, at) >= k; });
    EXPECT_NEAR(share, 12 / (k * (k + 1)), 4 * std::sqrt(share / 20'000)) << k;
  }
}

TEST(Generators, ThePowerLawGraphHasThePapersMeanAndAttributes) {
  const Graph graph = generated("powerlaw:20000");
  const auto above = [&](double k) {
    return mean_over(0, 20'000, [&](std::size_t at) { return follower_count(graph, at) > k; });
  };
  EXPECT_NEAR(mean_over(0, 20'000, [&](std::size_t at) { return follower_count(graph, at); }), 30, 0.1);
  EXPECT_NEAR(above(20) / above(80), 8, 1.5);  // 4^(2.5 - 1)
  for (const char* name : {"g_attribute", "p_attribute"}) {
    const std::set categories(graph.attributes.at(name).begin(), graph.attributes.at(name).end());
    EXPECT_GE(*categories.begin(), 1);
    EXPECT_LE(*categories.rbegin(), 200);
    EXPECT_GT(categories.size(), 180);
  }
}

TEST(Generators, TheBarbellsSidesShareOneTie) {
  const Graph graph = generated("barbell:4000");
  const auto& side = graph.attributes.at("side");
  EXPECT_EQ(std::ranges::find(side, 1) - side.begin(), 2000);
  const auto degree = [&](std::size_t at) { return follower_count(graph, at); };
  EXPECT_NEAR(mean_over(0, 2000, degree), 20, 0.4);
  EXPECT_NEAR(mean_over(2000, 4000, degree), 40, 0.8);
  const double crossing = share_of_follows(
      graph, [&](AccountKey one, AccountKey other) { return side[index_of(one)] != side[index_of(other)]; });
  EXPECT_NEAR(crossing * 4000 * mean_over(0, 4000, degree), 2, 1e-6);
}

TEST(Generators, TheSocialGraphHasItsStatedShape) {
  const Graph graph = generated("social:30000");
  const auto& community = graph.attributes.at("community");
  const auto& label = graph.attributes.at("label");
  EXPECT_NEAR(static_cast<double>(all_slots(graph).size()) / 30'000, 20, 0.4);
  EXPECT_THAT(returned_share(graph), testing::AllOf(testing::Gt(0.2), testing::Lt(0.6)));
  EXPECT_GT(community.back(), 20);
  EXPECT_GT(
      share_of_follows(graph, [&](AccountKey one,
                                  AccountKey other) { return community[index_of(one)] == community[index_of(other)]; }),
      0.6);
  EXPECT_GT(mean_over(0, 30'000, [&](std::size_t at) { return follower_count(graph, at) > 1000; }), 0);
  // Labelled accounts are followed more than their share.
  EXPECT_GT(share_of_follows(graph, [&](AccountKey, AccountKey target) { return label[index_of(target)] == 1; }),
            1.2 * mean_over(0, 30'000, [&](std::size_t at) { return label[at]; }));
}

TEST(Generators, UntidyGraphsHaveThatShareOfOddStatesAndCounts) {
  const Graph graph = generated("social:20000,untidy=0.09");
  for (const AccountState state : {AccountState::hidden_lists, AccountState::suspended, AccountState::opted_out}) {
    EXPECT_NEAR(static_cast<double>(std::ranges::count(graph.states, state)), 600, 100);
  }
  const auto stated = [&](std::size_t at) { return graph.stated(key_at(at), Direction::followers); };
  EXPECT_NEAR(mean_over(0, 20'000, [&](std::size_t at) { return stated(at) != follower_count(graph, at); }), 0.09,
              0.01);
  EXPECT_GT(mean_over(0, 20'000, [&](std::size_t at) { return stated(at) < follower_count(graph, at); }), 0.01);
  EXPECT_EQ(mean_over(0, 20'000, [&](std::size_t at) { return stated(at) == 0 && follower_count(graph, at) > 0; }), 0);
}

TEST(Generators, AWrongRecipeIsRefusedWithItsCause) {
  EXPECT_FALSE(generate_graph("graphs/github", false));
  for (const auto& [name, cause] : std::map<std::string, std::string>{{"ba:10,000", "expected KEY=VALUE"},
                                                                      {"ba:1e6", "number of accounts"},
                                                                      {"ba:100,n=2", "the keys are seed, untidy, m"},
                                                                      {"ba:100,m=2,m=3", "twice"},
                                                                      {"social:9000,degree=501", "from 2 to 500"},
                                                                      {"social:50000000,degree=500", "follows"}}) {
    EXPECT_THAT([&] { generated(name); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause))) << name;
  }
}

// The figures of Smith and others, "A Blue Start" (2025), which are of the accounts that have a tie.
TEST(Generators, BlueskyHasThePublishedDegrees) {
  const Graph graph = generated("bluesky:100000");
  std::vector<std::uint32_t> followers, following;
  for (std::size_t index = 0; index < graph.size(); ++index) {
    if (graph.slots(key_at(index)).empty()) continue;
    followers.push_back(graph.stated(key_at(index), Direction::followers));
    following.push_back(graph.stated(key_at(index), Direction::following));
  }
  const auto tied = static_cast<double>(followers.size());
  std::ranges::sort(followers);
  std::ranges::sort(following);
  EXPECT_NEAR(tied / 100'000, 0.9, 0.01);
  EXPECT_EQ(followers[followers.size() / 2], 2);
  EXPECT_EQ(following[following.size() / 2], 5);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(followers, 0)) / tied, 0.33, 0.02);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(following, 1)) / tied, 0.24, 0.02);
  EXPECT_NEAR(followers.back() / tied, 0.75, 0.02);
  const double follows = std::reduce(followers.begin(), followers.end(), 0.0);
  // No account of so small a graph can have the millions of followers that the largest real ones have.
  EXPECT_NEAR(follows / tied, 62, 8);
  EXPECT_NEAR(std::reduce(followers.end() - std::ssize(followers) / 100, followers.end(), 0.0) / follows, 0.64, 0.06);
}

}  // namespace
}  // namespace saunter::generator_tests
