#pragma once

#include "daemon/crawl/fetch_loop.hpp"
#include "sampling/graph/graph_view.hpp"

namespace saunter {

// The cache as a walk sees it: every "not yet" is noted, to be fetched together.
class AskingGraph final : public GraphView {
 public:
  struct LookUps {
    std::int64_t profiles = 0;
    std::int64_t lists = 0;
  };

  AskingGraph(Fetcher& fetcher, FetchLoop& loop) : fetcher_(fetcher), loop_(loop), cached_(fetcher.graph()) {}

  std::optional<Profile> profile(AccountKey account) override;
  bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) override;
  std::optional<Neighbours> neighbours(AccountKey account) override;
  std::optional<AccountKey> draw(std::uint64_t number) override { return fetcher_.draws().at(number); }
  DrawTally draw_tally() const override { return fetcher_.draws().tally(); }
  std::optional<std::uint64_t> register_size() override { return fetcher_.positions().size(); }
  std::optional<std::vector<AccountKey>> entries(const RegisterBlock& block) override {
    return fetcher_.positions().entries(block);
  }
  void set_max_degree(std::uint32_t max_degree) override { cached_.set_max_degree(max_degree); }
  void release() override { cached_.release(); }

  // Fetches what has been noted, and returns how many profiles and lists that was, repeats aside. Throws Halt.
  LookUps fetch_missing();
  LookUps take_look_ups() { return std::exchange(look_ups_, {}); }

  // Repeats `attempt`, which returns an optional, until the graph knows enough for it.
  template <class Attempt>
  auto insist(Attempt attempt) {
    while (true) {
      if (auto result = attempt()) return std::move(*result);
      fetch_missing();
    }
  }

 private:
  Fetcher& fetcher_;
  FetchLoop& loop_;
  CachedGraph& cached_;
  std::vector<AccountKey> missing_profiles_;
  std::vector<AccountKey> missing_lists_;
  LookUps look_ups_;
};

}  // namespace saunter
