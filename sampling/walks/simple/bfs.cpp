// Breadth-first search, the biased baseline. The walkers share one queue and take its accounts in turn, so each visit
// after the starts is a jump. When the queue runs short, the walkers for whom nothing is left stay.
#include <deque>

#include "sampling/walks/lockstep.hpp"
#include "sampling/walks/makers.hpp"

namespace saunter {
namespace {

// A list's entries join the queue only when the queue runs short, so the state is little more than the visits.
class BreadthFirstSearch final : public Walk {
 public:
  explicit BreadthFirstSearch(std::vector<AccountKey> starts) : positions_(std::move(starts)) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    if (started_ == 0) return start(round);
    Cursor cursor{.slot = next_slot_};
    taken_.clear();
    const auto found = take_accounts(graph, cursor);
    if (!found || found->empty()) {
      for (const AccountKey account : taken_) mark(account, false);
      while (marks_.back() == 0) marks_.pop_back();
      return found ? Progress::exhausted : Progress::waiting;
    }
    unexpanded_.erase(unexpanded_.begin(), unexpanded_.begin() + static_cast<std::ptrdiff_t>(cursor.list));
    unexpanded_.insert(unexpanded_.end(), found->begin(), found->end());
    next_slot_ = cursor.slot;
    std::ranges::copy(*found, positions_.begin());
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      round[walker] = {positions_[walker], walker < found->size() ? Move::jump : Move::stay};
    }
    return Progress::stepped;
  }

  void archive(Archive& archive) override { archive(positions_, unexpanded_, next_slot_, marks_, started_); }

 private:
  struct Cursor {
    std::size_t list = 0;
    std::uint64_t slot = 0;
  };

  Progress start(std::span<Visit> round) {
    for (std::size_t walker = 0; walker < round.size(); ++walker) {
      round[walker] = {positions_[walker], Move::start};
      if (!is_marked(positions_[walker])) unexpanded_.push_back(positions_[walker]);
      mark(positions_[walker], true);
    }
    started_ = 1;
    return Progress::stepped;
  }

  // The next visitable accounts, one for each walker or as many as are left. Empty while the graph is being asked.
  std::optional<std::vector<AccountKey>> take_accounts(GraphView& graph, Cursor& cursor) {
    std::vector<AccountKey> found;
    std::size_t awaited = 0;
    while (found.size() + awaited < positions_.size() && cursor.list < unexpanded_.size()) {
      const auto list = graph.neighbours(unexpanded_[cursor.list]);
      if (!list) return std::nullopt;
      if (cursor.slot >= list->slots.size()) {
        cursor = {cursor.list + 1, 0};
        continue;
      }
      const AccountKey account = list->slots[cursor.slot++];
      if (is_marked(account)) continue;
      mark(account, true);
      taken_.push_back(account);
      const auto own = graph.neighbours(account);
      if (!own) ++awaited;
      if (own && own->state == AccountState::ok) found.push_back(account);
    }
    if (awaited > 0) return std::nullopt;
    return found;
  }

  bool is_marked(AccountKey account) const {
    return index_of(account) / 64 < marks_.size() &&
           (marks_[index_of(account) / 64] >> index_of(account) % 64 & 1) != 0;
  }

  void mark(AccountKey account, bool marked) {
    if (index_of(account) / 64 >= marks_.size()) marks_.resize(index_of(account) / 64 + 1);
    if (is_marked(account) != marked) marks_[index_of(account) / 64] ^= std::uint64_t{1} << index_of(account) % 64;
  }

  std::vector<AccountKey> positions_;
  std::deque<AccountKey> unexpanded_;  // visited accounts whose lists have not been read to the end
  std::uint64_t next_slot_ = 0;        // in the first of them
  std::vector<std::uint64_t> marks_;   // a bit for each account that has been taken from a list
  std::uint8_t started_ = 0;
  std::vector<AccountKey> taken_;  // marked in this try, and unmarked again if it must wait
};

}  // namespace

std::unique_ptr<Walk> make_bfs(const WalkSetup& setup) { return std::make_unique<BreadthFirstSearch>(setup.starts); }

}  // namespace saunter
