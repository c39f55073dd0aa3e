#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <optional>
#include <vector>

#include "sampling/graph/account_record.hpp"
#include "sampling/graph/graph_view.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {

// The network as the cache knows it. Every profile is in memory, most in two bytes; lists are read when asked for,
// and those in recent use are kept.
class CachedGraph final : public GraphView {
 public:
  CachedGraph(const SQLite::Database& db, std::uint32_t max_degree);

  std::optional<Profile> profile(AccountKey account) override;
  bool profiles(std::span<const AccountKey> accounts, std::vector<Profile>& out) override;
  std::optional<Neighbours> neighbours(AccountKey account) override;
  std::optional<AccountKey> draw(std::uint64_t) override { return std::nullopt; }
  void release() override;

  // What has been fetched of one list, whether or not that is all of it.
  std::vector<AccountKey> listed_so_far(AccountKey account, Direction direction);

  std::size_t size() const { return standings_.size(); }
  bool is_anonymous(AccountKey account) const {
    return saunter::is_anonymous(static_cast<AccountState>(standings_[index_of(account)].state));
  }
  void set_max_degree(std::uint32_t max_degree) override { max_degree_ = max_degree; }
  std::uint32_t max_degree() const { return max_degree_; }

  // `account` is a known key or the next one.
  void set_profile(AccountKey account, AccountState state, const std::optional<Counts>& counts);
  // Reads every account. `take_name` gets a row for each, which starts with its id or, if it is anonymous, its mark.
  void load_profiles(const SQLite::Database& db, const std::function<void(const Sql&)>& take_name = {});

 private:
  struct Standing {
    static constexpr std::uint16_t large = 0x7FF;

    std::uint16_t degree : 11 = 0;  // `large`: see `large_degrees_`
    std::uint16_t state : 4 = 0;
    std::uint16_t has_counts : 1 = 0;
  };
  struct List {
    std::vector<AccountKey> slots;
    std::uint32_t followers = 0;
    AccountState state = AccountState::ok;
  };
  using Lists = boost::unordered_flat_map<AccountKey, List>;

  void set_standing(AccountKey account, AccountState state, std::int64_t sum_of_counts);
  std::optional<List> take_list(AccountKey account);

  std::uint32_t max_degree_;
  std::vector<Standing> standings_;
  boost::unordered_flat_map<AccountKey, std::uint32_t> large_degrees_;
  std::vector<bool> on_this_list_;
  Lists recent_;
  Lists older_;
  std::size_t recent_bytes_ = 0;
  std::size_t largest_list_bytes_ = 0;
  Sql outcomes_;
  Sql pages_;
};

}  // namespace saunter
